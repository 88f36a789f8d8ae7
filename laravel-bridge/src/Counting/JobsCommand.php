<?php

declare(strict_types=1);

namespace QueenMonitor\Counting;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

final class JobsCommand extends ReportCommand
{
    private const OUTCOMES = ['processed', 'released', 'retried', 'failed', 'timed_out', 'crashed'];

    protected $signature = 'queen:jobs
        {--window=1h : How far back to look: 1h, 6h, 24h or 7d}
        {--queue= : Only this queue, or these, separated by commas}
        {--json : Print JSON}';

    protected $description = 'Show the attempts of each job class, by outcome, with their runtimes';

    protected function report(Reports $reports): array
    {
        $queue = Settings::typed($this->option('queue'));

        return $reports->ask('jobs', ['window' => $this->window(), 'queue' => $queue === '' ? null : $queue]);
    }

    protected function show(array $report): void
    {
        /** @var array{window: string, dropped: int, queues: list<string>, classes: list<array<string, int|float|string>>} $report */
        if ($report['classes'] !== []) {
            $this->rows(
                [
                    'Class',
                    'Processed',
                    'Released',
                    'Retried',
                    'Failed',
                    'Timed out',
                    'Crashed',
                    'Per min',
                    'Average',
                    'p50',
                    'p95',
                    'p99',
                    'Longest',
                ],
                array_map(self::row(...), $report['classes']),
            );
        }
        $this->line(match (true) {
            !$this->laravel->make(Settings::class)->bool('counting')
                => 'Counting is off here: QUEEN_JOB_METRICS is false.',
            $report['classes'] !== [] => "Attempts that ended in the last {$report['window']}.",
            $report['queues'] !== [] => "No attempt ended on that queue in the last {$report['window']}.",
            default => "No attempt ended in the last {$report['window']}. Start a worker: php artisan queue:work",
        });
        if ($report['dropped'] > 0) {
            $this->warn(
                Figures::count($report['dropped']) . ' attempts have been dropped uncounted. See queen:doctor.',
            );
        }
    }

    /**
     * @param array<string, int|float|string> $class
     * @return list<string>
     */
    private static function row(array $class): array
    {
        $count = static fn(string $key): string => Figures::count((float) $class[$key]);
        $runtime = static fn(string $key): string => Figures::duration(
            $class['timed'] === 0 ? null : (float) $class[$key],
        );

        return [
            (string) $class['class'],
            ...array_map($count, [...self::OUTCOMES, 'per_minute']),
            ...array_map($runtime, ['avg_ms', 'p50_ms', 'p95_ms', 'p99_ms', 'max_ms']),
        ];
    }
}
