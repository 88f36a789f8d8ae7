<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use QueenMonitor\Answers\WorkerLine;
use QueenMonitor\Answers\WorkersReport;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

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
        $workers = WorkersReport::from($report)->workers;
        if ($workers === []) {
            $settings = $this->laravel->make(Settings::class);
            $this->line(
                $settings->bool('counting')
                    ? 'No worker is alive.'
                    : "Workers do not report while counting is off: {$settings->whyNotCounting()}.",
            );

            return;
        }
        $this->rows(
            ['Host', 'PID', 'Queues', 'Uptime', 'Memory', 'Attempts', 'Running', 'For'],
            array_map(self::cells(...), $workers),
        );
    }

    /** @return list<string|int|null> */
    private static function cells(WorkerLine $worker): array
    {
        $job = $worker->job;

        return [
            $worker->host,
            $worker->pid,
            $worker->connection . ':' . implode(',', $worker->queues),
            Figures::seconds($worker->uptimeSeconds),
            Figures::bytes($worker->memoryBytes),
            Figures::count($worker->attempts),
            match (true) {
                $job === null => 'idle',
                $job->attempt > 1 => "{$job->class} (attempt {$job->attempt})",
                default => $job->class,
            },
            $job === null ? null : Figures::seconds($job->runningSeconds),
        ];
    }
}
