<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Arr;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\Stale;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Answers\WorkersReport;
use QueenMonitor\Native\Answers\WorkerStop;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FleetRequest;
use QueenMonitor\Native\Requests\WorkersRequest;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Past\Moment;
use QueenMonitor\Text\Shell;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\ProfileWords;
use QueenMonitor\Wording\ReleaseName;
use QueenMonitor\Wording\StoryWords;
use QueenMonitor\Wording\WorkerWords;

final class WorkersCommand extends ReportCommand
{
    private const STOPS_SHOWN = 10;

    private const EVENTS_SHOWN = 5;
    private const CAUSES_SHOWN = 10;

    protected $signature = 'queen:workers' . self::AT . '
        {--json : Print JSON}';

    protected $description = 'Show the living workers of every host, what each is running, and why others stopped';

    private ?Moment $moment = null;

    protected function report(Reports $reports): array
    {
        $this->moment = $this->moment($reports);
        if ($this->moment !== null) {
            return self::plain([
                ...$this->moment->report->workers->jsonSerialize(),
                'stale' => null,
                'moment' => $this->moment,
            ]);
        }
        $this->learnSight($reports, null);

        return [
            ...$reports->json(new WorkersRequest()),
            'stale' => $reports->json(new FleetRequest())['stale'] ?? null,
        ];
    }

    protected function show(array $report): void
    {
        $workers = WorkersReport::from($report);
        if ($this->moment !== null) {
            $this->showPast($workers, $this->moment);

            return;
        }
        $stale = is_array($report['stale'] ?? null) ? Stale::from($report['stale']) : null;
        $settings = $this->laravel->make(Settings::class);
        match (true) {
            $workers->workers !== [] => $this->showLiving($workers),
            $stale !== null || $this->sight?->unseen !== null => $this->line('Whether any worker is alive is unknown.'),
            $settings->bool('counting') => $this->line('No worker is alive.'),
            default => $this->line("Workers do not report while counting is off: {$settings->whyNotCounting()}."),
        };
        $this->showStops($workers);
        $this->warnOf(...array_map(WorkerWords::silence(...), $workers->silentHosts));
        $this->warnOf(...CapNotices::ofWorkers($workers));
        $this->warnOf($stale === null ? null : "{$stale->message} {$stale->cure}");
    }

    private function showPast(WorkersReport $report, Moment $moment): void
    {
        $this->say(
            "At {$moment->time->words}:",
            $report->workers === [] ? 'No worker of that time is on record.' : null,
        );
        $row = static fn(WorkerLine $worker): array => [
            ...Arr::only(self::workerRow($worker, $report->release !== null), [
                'Host',
                'PID',
                'Queues',
                'Uptime',
                'Running',
                'For',
                'Release',
            ]),
            'Job' => $worker->job?->jobId ?: null,
        ];
        $this->tabulate(array_map($row, $report->workers));
        $this->showStops($report);
        $this->warnOf(...$moment->notes());
    }

    private function showLiving(WorkersReport $report): void
    {
        $row = static fn(WorkerLine $worker): array => self::workerRow($worker, $report->release !== null);
        $this->tabulate(array_map($row, $report->workers));
        foreach (array_slice(WorkerWords::inTrouble($report->workers), 0, self::CAUSES_SHOWN) as $worker) {
            FindingList::showCondition($this, "Worker {$worker->pid}", $worker->condition);
        }
        $this->showStacks($report);
        $outdated = count(array_filter(array_column($report->workers, 'isOutdated')));
        if ($outdated > 0) {
            $who = Figures::some($outdated, 'worker still runs', 'workers still run');
            $release = ReleaseName::short($report->release);
            $this->warnOf("{$who} an older release than {$release}. Run php artisan queue:restart.");
        }
    }

    private function showStacks(WorkersReport $report): void
    {
        foreach ($report->workers as $worker) {
            if ($worker->stack !== [] || $worker->story !== null) {
                $where = match (true) {
                    $worker->call !== null => "has been {$worker->call->inWords}",
                    $worker->stack !== [] => 'was last seen at',
                    default => 'is running',
                };
                $this->say("{$worker->job?->class} (pid {$worker->pid} on {$worker->host}) {$where}:");
                $this->sayIndented(...$worker->stack);
                $this->sayIndented(
                    $worker->story === null ? null : 'Its last events:',
                    ...StoryWords::lines($worker->story, self::EVENTS_SHOWN),
                );
                $this->sayIndented(
                    $worker->canStop
                        ? 'To end it: php artisan queen:stop ' . Shell::word((string) $worker->job?->jobId)
                        : null,
                );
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
        $this->tabulate(array_map($this->stopRow(...), array_slice($stops, 0, self::STOPS_SHOWN)));
        if (count($stops) > self::STOPS_SHOWN) {
            $kept = $report->stopsCapped ? 'that are kept' : 'of the last week';
            $this->line('These are the latest stops. --json lists all ' . count($stops) . " {$kept}.");
        }
    }

    /** @return array<string, string|int|null> */
    private function stopRow(WorkerStop $stop): array
    {
        return [
            'Stopped' => Figures::seconds($stop->ageSeconds) . ($this->moment === null ? ' ago' : ' before'),
            'Why' => $stop->label,
            'Job' => $stop->leak !== null && $stop->leak->ranOut ? ProfileWords::leak($stop->leak) : $stop->jobClass,
            'Host' => $stop->host,
            'PID' => $stop->pid,
            'Queues' => $stop->connection . ':' . implode(',', $stop->queues),
            'Ran for' => Figures::seconds($stop->uptimeSeconds),
            'Memory' => Figures::bytes($stop->memoryBytes),
            'Attempts' => Figures::count($stop->attempts),
        ];
    }

    /** @return array<string, string|int|null> */
    private static function workerRow(WorkerLine $worker, bool $withRelease): array
    {
        $job = $worker->job;
        $release = ReleaseName::short($worker->release) . ($worker->isOutdated ? ' (old)' : '');

        return [
            'Host' => $worker->host,
            'PID' => $worker->pid,
            'Queues' => $worker->connection . ':' . implode(',', $worker->queues),
            'Uptime' => Figures::seconds($worker->uptimeSeconds),
            'Memory' => Figures::bytes($worker->memoryBytes),
            'Resident' => Figures::bytes($worker->residentBytes),
            'Attempts' => Figures::count($worker->attempts),
            ...WorkerWords::shares($worker->time),
            'State' => $worker->condition->label,
            'Running' => match (true) {
                $job === null => null,
                $job->attempt > 1 => "{$job->class} (attempt {$job->attempt})",
                default => $job->class,
            },
            'For' => $job === null ? null : Figures::seconds($job->runningSeconds),
            ...($withRelease ? ['Release' => $release] : []),
        ];
    }
}
