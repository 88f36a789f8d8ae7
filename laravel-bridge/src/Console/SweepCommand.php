<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Actions\FailedJobs\Chooser;
use QueenMonitor\Actions\FailedJobs\Order;
use QueenMonitor\Actions\FailedJobs\Sweep;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Deadline;

/** Shows the failed jobs that match, asks, and acts on them. */
abstract class SweepCommand extends FilterCommand
{
    use ActsInTerminal;

    protected const OPTIONS = self::FILTER . '
        {--all : Every failed job, where no filter is given}
        {--dry-run : Only say what matches}
        {--force : Do not ask}';

    /** @var 'retry'|'discard' */
    protected string $action;

    /** As in "3 jobs retried". */
    protected string $pastTense;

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
        $choice = $this->laravel->make(Chooser::class)->choose($reports, $this->action, $filter, null, null);
        $entry = $this->act($reports, $this->laravel->make(Sweep::class)->plan(Order::of($choice, $pace), $choice));
        [$doubtful, $isDryRun] = [$choice->tally->doubtful, $this->option('dry-run') === true];

        return [
            ...$choice->jsonSerialize(),
            $this->pastTense => $entry->done,
            'skipped' => $entry->left->count,
            'taken_by_others' => $entry->gone,
            'not_found' => $filter->fields === [] ? max(0, count($filter->ids) - $choice->tally->jobs) : 0,
            'dry_run' => $isDryRun,
            'complete' => $isDryRun || $entry->isComplete() && $doubtful->count === 0,
            'skipped_jobs' => array_slice([...$entry->left->named, ...$doubtful->named], 0, 100),
            'notes' => array_values(array_filter([...$entry->notes(), ...$doubtful->inWords(), $entry->fault])),
            'action_id' => $entry->id,
        ];
    }

    protected function show(array $report): void
    {
        /** @var array{matched: int, in_doubt: int, not_found: int, dry_run: bool, notes: list<string>, skipped_jobs: list<array{id: string, reason: string}>} $report */
        if (($report['matched'] + $report['in_doubt']) === 0) {
            $this->sayNothingMatches();

            return;
        }
        $this->line(
            $report['dry_run']
                ? "Nothing was {$this->pastTense}."
                : Sweep::result($this->action, (int) data_get($report, $this->pastTense)),
        );
        if ($report['not_found'] > 0) {
            $this->warnOf(number_format($report['not_found']) . ' of those ids named no failed job.');
        }
        $this->warnOf(...$report['notes']);
        foreach (array_slice($report['skipped_jobs'], 0, 10) as $job) {
            $this->sayIndented("{$job['id']}  {$job['reason']}");
        }
    }

    protected function exitCode(array $report): int
    {
        return $report['complete'] === true ? self::SUCCESS : self::FAILURE;
    }
}
