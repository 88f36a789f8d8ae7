<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Alerts\ClassJudge;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\ClassLine;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobsRequest;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\ClassConditions;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\PeriodWords;
use QueenMonitor\Wording\RateWords;
use QueenMonitor\Wording\SightNotices;

final class JobsCommand extends ReportCommand
{
    private const MAX_EXPLAINED = 10;

    protected $signature = 'queen:jobs' . self::PERIOD . '
        {--queue= : Only this queue, or these, separated by commas}
        {--json : Print JSON}';

    protected $description = 'Show the attempts of each job class, by outcome, with their runtimes';

    private ?ClassConditions $conditions = null;

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty('queue');
        $queue = $this->typed('queue') === null ? null : Settings::typed($this->option('queue'));
        $period = $this->period($reports);
        $this->learnSight($reports, $period->window);
        $report = $reports->json(new JobsRequest(...$period->arguments(), queue: $queue));
        $jobs = JobsReport::from($report);
        $conditions = new ClassConditions($this->laravel->make(ClassJudge::class)->ofReport($reports, $jobs, $queue));
        $this->conditions = $conditions;
        $line = static fn(array $figures, ClassLine $own): array => [
            ...$figures,
            'condition' => $conditions->of($own->class),
        ];

        return [
            ...$report,
            'classes' => array_map($line, (array) $report['classes'], $jobs->classes),
            ...$conditions->beside($jobs),
        ];
    }

    protected function show(array $report): void
    {
        $jobs = JobsReport::from($report);
        $notable = $this->conditions?->notable() ?? [];
        foreach (array_slice($notable, 0, self::MAX_EXPLAINED) as $judged) {
            FindingList::showCondition($this, $judged->class, $judged->condition);
        }
        if (count($notable) > self::MAX_EXPLAINED) {
            $this->line(
                'And ' . Figures::count(count($notable) - self::MAX_EXPLAINED) . ' more. --json gives them all.',
            );
        }
        $this->tabulate(array_map($this->row(...), $jobs->classes));
        $when = PeriodWords::of($jobs);
        $settings = $this->laravel->make(Settings::class);
        $this->line(match (true) {
            !$settings->bool('counting') => "Counting is off here: {$settings->whyNotCounting()}.",
            $jobs->classes !== [] => "Attempts that ended {$when}. Per min is "
                . RateWords::span($jobs)
                . ($jobs->totals->currentPerMinute === null ? '.' : ', and Now over the last 5 to 10 minutes.'),
            ($jobs->capped->withoutQueue + $jobs->capped->withoutClass) > 0
                => "No attempt {$when} is counted under that queue, but some may have run there.",
            SightNotices::of($this->sight) !== [] => "What ran {$when} is not known here.",
            $jobs->queues !== [] => "No attempt ended on that queue {$when}.",
            $notable !== [] => "No attempt ended {$when}.",
            default => "No attempt ended {$when}. To see whether jobs wait: php artisan queen:status",
        });
        $this->warnOf($jobs->rangeNote, ...$this->conditions->states->notes ?? [], ...CapNotices::ofJobs($jobs));
        if ($jobs->dropped > 0) {
            $this->warn(Figures::count($jobs->dropped) . ' attempts have been dropped uncounted. See queen:doctor.');
        }
    }

    /** @return array<string, string> */
    private function row(ClassLine $line): array
    {
        $runtime = static fn(int|float $ms): string => Figures::duration($line->timed === 0 ? null : $ms);

        return [
            'Class' => $line->class,
            'Processed' => Figures::count($line->processed),
            'Released' => Figures::count($line->released),
            'Retried' => Figures::count($line->retried),
            'Failed' => Figures::count($line->failed),
            'Timed out' => Figures::count($line->timedOut),
            'Crashed' => Figures::count($line->crashed),
            'Per min' => Figures::count($line->perMinute),
            'Now' => Figures::count($line->currentPerMinute),
            'Worker time' => Figures::duration($line->workedMs),
            'Average' => $runtime($line->avgMs),
            'p50' => $runtime($line->p50Ms),
            'p95' => $runtime($line->p95Ms),
            'p99' => $runtime($line->p99Ms),
            'Longest' => $runtime($line->maxMs),
            $this->typed('until') === null ? 'State' : 'State now' =>
                $this->conditions?->of($line->class)->label ?? Figures::UNKNOWN,
        ];
    }
}
