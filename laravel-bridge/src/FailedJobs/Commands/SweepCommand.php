<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Commands;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Console\Terminal;
use QueenMonitor\FailedJobs\FailedJobs;
use QueenMonitor\FailedJobs\Sweeping\Order;
use QueenMonitor\FailedJobs\Sweeping\Sweep;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Text\Figures;

/** Counts the failed jobs that match, asks, and acts on them. */
abstract class SweepCommand extends FilterCommand
{
    protected const OPTIONS = self::FILTER . '
        {--all : Every failed job, where no filter is given}
        {--dry-run : Only say what matches}
        {--force : Do not ask}';

    /** @return 'retry'|'discard' */
    abstract protected function action(): string;

    /** As in "3 jobs retried". */
    abstract protected function pastTense(): string;

    protected function report(Reports $reports): array
    {
        [$filter, $pace] = [$this->filter(), Order::pace($this->typed('per_second'))];
        if ($filter->isEmpty() && $this->option('all') !== true || $filter->ids === ['all']) {
            throw new Unavailable(
                'invalid',
                'Name the jobs, by their UUIDs or with --class, --message, --queue or --since. --all takes every one.',
            );
        }
        $this->laravel->make(Deadline::class)->allow(INF);
        $jobs = $this->laravel->make(FailedJobs::class);
        $order = new Order($this->action(), $filter, $jobs->newest(), $pace);
        $tally = $jobs->tally($reports, $filter, $order->upTo, new Budget(INF));
        [$sweep, $entry] = [$this->laravel->make(Sweep::class), $order->entry($reports, Terminal::user())];
        $entry->matched = $tally->jobs;
        if ($tally->jobs > 0 && $this->option('json') !== true) {
            $this->line(Terminal::text(
                "{$tally->inWords()} " . ($tally->jobs === 1 ? 'matches' : 'match') . " {$filter->inWords()}.",
            ));
            $this->rows(['Class', 'Jobs'], array_map(static fn(array $row): array => [
                $row['class'],
                number_format($row['jobs']),
            ], $tally->classes()));
        }
        if ($tally->jobs > 0 && $this->option('dry-run') !== true) {
            $this->requireConsent(ucfirst($this->action()) . ' ' . Figures::some($tally->jobs, 'failed job') . '?');
            $this->sweep($reports, $sweep, $order, $entry);
        }

        return [
            'matched' => $tally->jobs,
            $this->pastTense() => $entry->done,
            'skipped' => $entry->skipped,
            'taken_by_others' => $sweep->gone,
            'not_found' => $filter->fields === [] ? max(0, count($filter->ids) - $tally->jobs) : 0,
            'dry_run' => $this->option('dry-run') === true,
            'complete' => $sweep->fault === null && $entry->stoppedBy === null && $entry->skipped === 0,
            'classes' => $tally->classes(),
            'skipped_jobs' => $sweep->skipped,
            'notes' => array_values(array_filter([...$entry->notes, $entry->fault])),
            'action_id' => $entry->id,
        ];
    }

    protected function show(array $report): void
    {
        /** @var array{matched: int, not_found: int, dry_run: bool, notes: list<string>, skipped_jobs: list<array{id: string, reason: string}>} $report */
        if ($report['matched'] === 0) {
            $this->sayNothingMatches($this->filter());

            return;
        }
        $this->line(
            $report['dry_run']
                ? "Nothing was {$this->pastTense()}."
                : ucfirst($this->pastTense())
                . ' '
                . Figures::some((int) data_get($report, $this->pastTense()), 'job')
                . '.',
        );
        $this->warnOf(
            $report['not_found'] === 0
                ? []
                : [number_format($report['not_found']) . ' of those ids named no failed job.'],
        );
        $this->warnOf($report['notes']);
        foreach (array_slice($report['skipped_jobs'], 0, 10) as $job) {
            $this->line('    ' . Terminal::text("{$job['id']}  {$job['reason']}"));
        }
    }

    protected function exitCode(array $report): int
    {
        return $report['complete'] === true ? self::SUCCESS : self::FAILURE;
    }

    private function sweep(Reports $reports, Sweep $sweep, Order $order, Entry $entry): void
    {
        // The job in hand is finished first, so that an interrupted run repeats nothing.
        $this->trap(
            static fn(): array => [SIGINT, SIGTERM, SIGHUP],
            static fn(): string => $entry->stoppedBy = 'a signal',
        );
        $bar = $this->option('json') !== true && $this->output->isDecorated()
            ? $this->output->createProgressBar((int) $entry->matched)
            : null;
        $sweep->run($reports, $order, $entry, $bar === null ? null : $bar->advance(...));
        $bar?->clear();
    }
}
