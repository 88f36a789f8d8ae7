<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Support\Facades\Log;
use Psr\Log\LogLevel;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\Settings;

/** One line at each start and end of an attempt. The extension describes it, so the payload is not decoded. */
final readonly class JobLog
{
    public function __construct(
        private Settings $settings,
        private FaultLog $faults,
    ) {}

    public function write(): void
    {
        [$channel, $description] = [$this->settings->string('log_channel'), \queen_monitor_last_attempt()];
        if ($channel === null || $description === null) {
            return;
        }
        // Laravel would write a stack trace to its emergency log for each line.
        if (config("logging.channels.{$channel}") === null) {
            $this->faults->report(
                "QUEEN_MONITOR_LOG_CHANNEL is \"{$channel}\", which config/logging.php does not define.",
            );

            return;
        }

        /** @var array{outcome: ?string, runtime_ms: ?int, ...} $attempt */
        $attempt = json_decode($description, true, flags: JSON_THROW_ON_ERROR);
        $log = Log::channel($channel);
        if ($attempt['outcome'] === null) {
            $log->info('job.started', array_diff_key($attempt, ['outcome' => null, 'runtime_ms' => null]));

            return;
        }

        $level = match ($attempt['outcome']) {
            'processed', 'released' => LogLevel::INFO,
            'retried', 'timed_out' => LogLevel::WARNING,
            default => LogLevel::ERROR,
        };
        $log->log($level, 'job.ended', $attempt);
    }
}
