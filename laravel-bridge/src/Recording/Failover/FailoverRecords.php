<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Failover;

use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Queue\ManuallyFailedException;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\Stack;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Settings\SpoolFolder;
use Throwable;

/** Writes what a failover brings to this host's spool. A web host has no worker to send that, so requests do, as they end. */
final readonly class FailoverRecords
{
    private const MAX_MESSAGE_BYTES = 4096;

    public function __construct(
        private Container $container,
        private SpoolFolder $folder,
    ) {}

    /** @throws Unavailable */
    public function refusal(string $connection, ?string $next, bool $nextHoldsJobs, Throwable $exception): void
    {
        $this->ask([
            'ask' => 'failed_over',
            'connection' => $connection,
            'next' => $next,
            'next_holds_jobs' => $nextHoldsJobs,
            'exception' => $exception::class,
            'message' => substr($exception->getMessage(), 0, self::MAX_MESSAGE_BYTES),
        ]);
        touch($this->marker());
    }

    /** @throws Unavailable */
    public function failure(string $connection, Job $job, int $microseconds, Throwable $exception): void
    {
        $this->requireExtension();
        // Laravel makes this exception itself, for a job that calls `fail()` without one.
        $isManual = $exception instanceof ManuallyFailedException;
        $this->ask([
            'ask' => 'fallback_failed',
            'connection' => $connection,
            'queue' => $job->getQueue(),
            'payload' => $job->getRawBody(),
            'runtime_us' => $microseconds,
            'exception' => $isManual ? '' : $exception::class,
            'message' => substr($exception->getMessage(), 0, self::MAX_MESSAGE_BYTES),
            'stack' => array_values(unpack('C*', Stack::of($exception)) ?: []),
            'peak_memory' => memory_get_peak_usage(true),
        ]);
        touch($this->marker());
    }

    /** It never throws. */
    public function sendIfOwed(): void
    {
        try {
            // Removed first, so that what another request records meanwhile is owed anew.
            if (!is_file($this->marker()) || !unlink($this->marker())) {
                return;
            }
        } catch (Throwable) {
            // Another request was quicker, or open_basedir hides that folder.
            return;
        }
        try {
            $wasSent = false;
            try {
                $wasSent = data_get(json_decode($this->ask(['ask' => 'send_if_due'])), 'was_sent') === true;
            } finally {
                if (!$wasSent) {
                    touch($this->marker());
                }
            }
        } catch (Throwable $fault) {
            $this->container->make(FaultLog::class)->report($fault);
        }
    }

    /** An empty file, for as long as something may be unsent. The spool's own folder may be one that only the extension knows. */
    private function marker(): string
    {
        $user = function_exists('posix_geteuid') ? posix_geteuid() : '';

        return sys_get_temp_dir() . '/queen-monitor-unsent-' . hash('xxh64', "{$user} {$this->folder->path}");
    }

    /**
     * @param array<string, mixed> $request
     * @throws Unavailable
     */
    private function ask(array $request): string
    {
        $this->requireExtension();
        $json = Extension::json($request);
        // A worker has its settings already, and would stop counting if a tenant's were to replace them.
        if (\queen_monitor_ask('{"ask":"vantage"}')[0] !== 'ok') {
            $this->container->make(ExtensionSettings::class)->apply();
        }
        $answer = \queen_monitor_ask($json);

        return ($answer[0] ?? null) === 'ok'
            ? $answer[1]
            : throw new Unavailable($answer[0] ?? 'unavailable', $answer[1] ?? '');
    }

    /** @throws Unavailable */
    private function requireExtension(): void
    {
        $problem = $this->container->make(Extension::class)->readingProblem();
        if ($problem !== null) {
            throw new Unavailable('extension', $problem);
        }
    }
}
