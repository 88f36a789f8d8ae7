<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

/**
 * @phpstan-type Worker array{
 *     host: string, pid: int, connection: string, queues: list<string>, uptime_seconds: int, memory_bytes: int,
 *     attempts: int, job: ?array{class: string, attempt: int, running_seconds: int}
 * }
 */
final class WorkersCommand extends ReportCommand
{
    protected $signature = 'queen:workers {--json : Print JSON}';

    protected $description = 'Show the living workers of every host, and what each is running';

    protected function report(Reports $reports): array
    {
        return $reports->ask('workers');
    }

    protected function show(array $report): void
    {
        /** @var list<Worker> $workers */
        $workers = $report['workers'];
        if ($workers === []) {
            $this->line(
                $this->laravel->make(Settings::class)->bool('counting')
                    ? 'No worker is alive.'
                    : 'Workers do not report while counting is off: QUEEN_JOB_METRICS is false.',
            );

            return;
        }
        $this->rows(
            ['Host', 'PID', 'Queues', 'Uptime', 'Memory', 'Attempts', 'Running', 'For'],
            array_map(self::cells(...), $workers),
        );
    }

    /**
     * @param Worker $worker
     * @return list<string|int|null>
     */
    private static function cells(array $worker): array
    {
        $job = $worker['job'];

        return [
            $worker['host'],
            $worker['pid'],
            $worker['connection'] . ':' . implode(',', $worker['queues']),
            Figures::seconds($worker['uptime_seconds']),
            Figures::bytes($worker['memory_bytes']),
            Figures::count($worker['attempts']),
            match (true) {
                $job === null => 'idle',
                $job['attempt'] > 1 => "{$job['class']} (attempt {$job['attempt']})",
                default => $job['class'],
            },
            $job === null ? null : Figures::seconds($job['running_seconds']),
        ];
    }
}
