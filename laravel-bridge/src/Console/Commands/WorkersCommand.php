<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\Stale;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Answers\WorkersReport;
use QueenMonitor\Native\Answers\WorkerStop;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FleetRequest;
use QueenMonitor\Native\Requests\WorkersRequest;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\ReleaseName;

final class WorkersCommand extends ReportCommand
{
    private const STOPS_SHOWN = 10;

    protected $signature = 'queen:workers {--json : Print JSON}';

    protected $description = 'Show the living workers of every host, what each is running, and why others stopped';

    protected function report(Reports $reports): array
    {
        $this->learnSight($reports, null);

        return [
            ...$reports->json(new WorkersRequest()),
            'stale' => $reports->json(new FleetRequest())['stale'] ?? null,
        ];
    }

    protected function show(array $report): void
    {
        $workers = WorkersReport::from($report);
        $stale = is_array($report['stale'] ?? null) ? Stale::from($report['stale']) : null;
        $settings = $this->laravel->make(Settings::class);
        match (true) {
            $workers->workers !== [] => $this->showLiving($workers),
            $stale !== null || $this->sight?->unseen !== null => $this->line('Whether any worker is alive is unknown.'),
            $settings->bool('counting') => $this->line('No worker is alive.'),
            default => $this->line("Workers do not report while counting is off: {$settings->whyNotCounting()}."),
        };
        $this->showStops($workers);
        $this->warnOf([
            ...CapNotices::ofWorkers($workers),
            ...($stale === null ? [] : ["{$stale->message} {$stale->cure}"]),
        ]);
    }

    private function showLiving(WorkersReport $report): void
    {
        $hasReleases = $report->release !== null;
        $release = static fn(WorkerLine $worker): array => (
            $hasReleases ? [ReleaseName::short($worker->release) . ($worker->isOutdated ? ' (old)' : '')] : []
        );
        $this->rows(
            [
                'Host',
                'PID',
                'Queues',
                'Uptime',
                'Memory',
                'Resident',
                'Attempts',
                'Running',
                'For',
                ...($hasReleases ? ['Release'] : []),
            ],
            array_map(static fn(WorkerLine $worker): array => [
                ...self::cells($worker),
                ...$release($worker),
            ], $report->workers),
        );
        $this->showStacks($report);
        $outdated = count(array_filter(array_column($report->workers, 'isOutdated')));
        if ($outdated > 0) {
            $who = $outdated === 1 ? '1 worker still runs' : number_format($outdated) . ' workers still run';
            $this->warnOf([
                "{$who} an older release than "
                    . ReleaseName::short($report->release)
                    . '. Run php artisan queue:restart.',
            ]);
        }
    }

    private function showStacks(WorkersReport $report): void
    {
        foreach ($report->workers as $worker) {
            if ($worker->stack !== []) {
                $where = $worker->call === null ? 'was last seen at' : "has been {$worker->call->inWords}";
                $this->line(Terminal::text("{$worker->job?->class} (pid {$worker->pid} on {$worker->host}) {$where}:"));
                foreach ($worker->stack as $frame) {
                    $this->line('    ' . Terminal::text($frame));
                }
            }
        }
    }

    private function showStops(WorkersReport $report): void
    {
        $stops = $report->stops;
        if ($stops === []) {
            return;
        }
        $this->newLine();
        $this->rows(
            ['Stopped', 'Why', 'Job', 'Host', 'PID', 'Queues', 'Ran for', 'Memory', 'Attempts'],
            array_map(self::stopCells(...), array_slice($stops, 0, self::STOPS_SHOWN)),
        );
        if (count($stops) > self::STOPS_SHOWN) {
            $kept = $report->stopsCapped ? 'that are kept' : 'of the last week';
            $this->line('These are the latest stops. --json lists all ' . count($stops) . " {$kept}.");
        }
    }

    /** @return list<string|int|null> */
    private static function stopCells(WorkerStop $stop): array
    {
        return [
            Figures::seconds($stop->ageSeconds) . ' ago',
            $stop->label,
            $stop->leak !== null && $stop->leak->ranOut ? "{$stop->leak->class} leaks" : $stop->jobClass,
            $stop->host,
            $stop->pid,
            $stop->connection . ':' . implode(',', $stop->queues),
            Figures::seconds($stop->uptimeSeconds),
            Figures::bytes($stop->memoryBytes),
            Figures::count($stop->attempts),
        ];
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
            Figures::bytes($worker->residentBytes),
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
