<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

use QueenMonitor\Answers\Arguments;
use QueenMonitor\Answers\FailedLine;
use QueenMonitor\Batches\Batches;
use QueenMonitor\FailedJobs\Sources\Source;
use QueenMonitor\FailedJobs\Sources\SourceOpener;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;

/** Finds jobs in Laravel's failed-job provider. Make one for each command or request. */
final class FailedJobs
{
    private ?Source $source = null;

    public function __construct(
        private readonly SourceOpener $opener,
        private readonly Batches $batches,
    ) {}

    /** @throws Unavailable */
    public function newest(): int
    {
        return Unanswered::orUnavailable($this->source()->newest(...));
    }

    /**
     * @param float $seconds For the search, and half of that for the count. With nothing found it goes on five times as long.
     * @throws Unavailable
     */
    public function page(Reports $reports, Filter $filter, ?int $before, int $limit, float $seconds): Page
    {
        [$upTo, $jobs, $next] = [$this->newest(), [], null];
        [$some, $any] = [new Budget($seconds), new Budget(5 * $seconds)];
        foreach ($this->lots(
            $reports,
            $filter,
            min($upTo, ($before ?? PHP_INT_MAX) - 1),
            Purpose::Show,
        ) as $reached => $lot) {
            array_push($jobs, ...$lot);
            if (count($jobs) > $limit || ($jobs === [] ? $any : $some)->isSpent()) {
                $next = count($jobs) > $limit ? $jobs[$limit - 1]->row->position : $reached;
                break;
            }
        }
        $tally = new Tally();
        if ($next !== null || $before !== null) {
            $tally = $this->count($reports, $filter, $upTo, new Budget($seconds / 2));
        }
        $tally->jobs = max($tally->jobs, count($jobs));
        // A search that stopped at the oldest job has left nothing out.
        $next = $before === null && $tally->isWhole && $tally->jobs <= min($limit, count($jobs)) ? null : $next;

        return new Page(array_slice($jobs, 0, $limit), $next, $next !== null && count($jobs) <= $limit, $tally, $upTo);
    }

    /** @throws Unavailable */
    public function find(Reports $reports, string $id): ?FailedJob
    {
        return $this->page($reports, Filter::ofIds([strtolower($id)]), null, 1, INF)->jobs[0] ?? null;
    }

    /**
     * By class.
     *
     * @throws Unavailable
     */
    public function tally(Reports $reports, Filter $filter, int $upTo, Budget $budget): Tally
    {
        [$tally, $isSpent] = [new Tally(), false];
        foreach ($this->lots($reports, $filter, $upTo, Purpose::Count) as $lot) {
            if ($isSpent) {
                $tally->isWhole = false;
                break;
            }
            array_map(static fn(FailedJob $job) => $tally->add($job->line->class), $lot);
            $isSpent = $budget->isSpent();
        }

        return $tally;
    }

    /**
     * The matches, a few at a time, each lot with the position that has been reached.
     *
     * @return iterable<int, list<FailedJob>>
     * @throws Unavailable
     */
    public function lots(Reports $reports, Filter $filter, int $upTo, Purpose $purpose): iterable
    {
        $asked = $filter->forExtension();
        $isRead = $purpose === Purpose::Show || array_diff_key($asked, ['class' => 0]) !== [];
        try {
            $lots = $this->source()->rows(
                $this->resolved($filter),
                $upTo,
                $purpose !== Purpose::Act,
                $isRead || $purpose === Purpose::Act,
            );
            foreach ($lots as $reached => $rows) {
                $given = array_map(static fn(Row $row): array => [
                    'head' => $row->head,
                    'tail' => $row->tail,
                    'exception' => $isRead ? $row->exception : '',
                ], $rows);
                $request = [...$asked, 'rows' => $given, 'shown' => $purpose === Purpose::Show ? count($rows) : 0];
                $lines = $rows === [] ? [] : $reports->failedJobs($request)->matches;

                yield $reached => array_map(
                    static fn(FailedLine $line): FailedJob => new FailedJob($rows[$line->row], $line),
                    $lines,
                );
            }
        } catch (Unanswered $fault) {
            throw $fault->asUnavailable();
        }
    }

    /** @throws Unavailable */
    public function arguments(Reports $reports, FailedJob $job): Arguments
    {
        if ($job->row->isHuge()) {
            return new Arguments([], 'Its payload is over 10 MB.');
        }
        $payload = Unanswered::orUnavailable(fn(): ?string => $this->source()->payload($job->row));

        return (
            $payload === null
                ? new Arguments([], 'It has just been retried or discarded.')
                : $reports->arguments(['payload' => $payload])
        );
    }

    /** @throws Unavailable */
    public function source(): Source
    {
        return $this->source ??= $this->opener->open();
    }

    /** @throws Unavailable */
    private function count(Reports $reports, Filter $filter, int $upTo, Budget $budget): Tally
    {
        if ($filter->forExtension() !== []) {
            return $this->tally($reports, $filter, $upTo, $budget);
        }

        return Unanswered::orUnavailable(function () use ($filter, $upTo, $budget): Tally {
            $tally = new Tally();
            foreach ($this->source()->counts($this->resolved($filter), $upTo) as $at => $countLot) {
                if ($at > 0 && $budget->isSpent()) {
                    $tally->isWhole = false;
                    break;
                }
                $tally->jobs += $countLot();
            }

            return $tally;
        });
    }

    /** @throws Unavailable */
    private function resolved(Filter $filter): Filter
    {
        $batch = $filter->get('batch');

        return $batch === null ? $filter : $filter->narrowedTo($this->batches->failedJobIds($batch));
    }
}
