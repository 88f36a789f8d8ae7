<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use Illuminate\Support\Arr;
use QueenMonitor\Native\Answers\Arguments;
use QueenMonitor\Native\Answers\FailedLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FailedRow;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Sources\Batches\Batches;
use QueenMonitor\Sources\FailedJobs\Providers\Source;
use QueenMonitor\Sources\FailedJobs\Providers\SourceOpener;

/** Finds jobs in Laravel's failed-job provider. Make one for each command or request. */
final class FailedJobs
{
    private const SELECTED_AT_ONCE = 100;

    private ?Source $source = null;

    public function __construct(
        private readonly SourceOpener $opener,
        private readonly Batches $batches,
        private readonly Connections $connections,
    ) {}

    /** @throws Unavailable */
    public function newest(): int
    {
        return $this->source()->newest();
    }

    /**
     * @param float $seconds For the search, and half of that for the count. With nothing found it goes on five times as long.
     * @throws Unavailable
     */
    public function page(Reports $reports, Filter $filter, ?int $before, int $limit, float $seconds): Page
    {
        [$upTo, $jobs, $next, $tally] = [$this->newest(), [], null, new Tally()];
        [$some, $any] = [new Budget($seconds), new Budget(5 * $seconds)];
        $from = min($upTo, ($before ?? PHP_INT_MAX) - 1);
        foreach ($this->lots($reports, $filter, $from, Detail::Show, $tally) as $reached => $lot) {
            array_push($jobs, ...$lot);
            if (count($jobs) > $limit || ($jobs === [] ? $any : $some)->isSpent()) {
                $next = count($jobs) > $limit ? $jobs[$limit - 1]->row->position : $reached;
                break;
            }
        }
        if ($next !== null || $before !== null) {
            $tally = $this->count($reports, $filter, $upTo, new Budget($seconds / 2));
        }
        $tally->jobs = max($tally->jobs, count($jobs));
        // A search that stopped at the oldest job has left nothing out.
        $next = $before === null && $tally->isWhole && $tally->jobs <= min($limit, count($jobs)) ? null : $next;
        $isCutShort = $next !== null && count($jobs) <= $limit;
        $misses = [
            ...($jobs === [] && !$filter->isEmpty() ? Misses::of($filter, $this->from($reports, $upTo, $tally)) : []),
            ...array_map(
                Misses::stop(...),
                $isCutShort ? array_slice($this->from($reports, $next - 1, $tally), 0, 1) : [],
            ),
        ];

        return new Page(array_slice($jobs, 0, $limit), $next, $isCutShort, $tally, $upTo, $filter->range, $misses);
    }

    /** @throws Unavailable */
    public function find(Reports $reports, string $id): ?FailedJob
    {
        return $this->page($reports, Filter::ofIds([strtolower($id)]), null, 1, INF)->jobs[0] ?? null;
    }

    /**
     * The sure matches, a few at a time, each lot with the position that has been reached.
     *
     * @param Tally $tally Is told of those that are in doubt.
     * @return iterable<int, list<FailedJob>>
     * @throws Unavailable
     */
    public function lots(Reports $reports, Filter $filter, int $upTo, Detail $detail, Tally $tally): iterable
    {
        $withExceptions = $detail !== Detail::Count || $filter->needsExceptions();
        if ($filter->range !== null || $detail !== Detail::Count) {
            $this->learnZones($reports, $tally);
        }
        $lots = $this->source()->rows($this->resolved($filter), $upTo, $detail !== Detail::Preview, $withExceptions);
        foreach ($lots as $reached => $rows) {
            $sure = [];
            foreach ($this->matching($reports, $rows, $detail, $tally->otherOffsets, $filter) as $job) {
                $job->line->doubt === null
                    ? ($sure[] = $job)
                    : $tally->doubtful->add($job->row->id, $job->line->class, $job->line->doubt);
            }

            yield $reached => $sure;
        }
    }

    /**
     * Those of a selection that are still among the failed, a few at a time.
     *
     * @return iterable<list<FailedJob>>
     * @throws Unavailable
     */
    public function selected(Reports $reports, Selection $selection): iterable
    {
        $offsets = [];
        foreach ($selection->chunks(self::SELECTED_AT_ONCE) as $marks) {
            $rows = $this->source()->marked($marks);
            $rows = array_filter($rows, static fn(Row $row): bool => $row->failedAt <= $selection->latest);

            yield $this->matching($reports, array_values($rows), Detail::Count, $offsets);
        }
    }

    /**
     * @param list<Row> $rows
     * @param list<int> $otherOffsets
     * @return list<FailedJob>
     * @throws Unavailable
     */
    public function shown(Reports $reports, array $rows, array $otherOffsets): array
    {
        return $this->matching($reports, $rows, Detail::Show, $otherOffsets);
    }

    /** @throws Unavailable */
    public function arguments(Reports $reports, FailedJob $job): Arguments
    {
        if ($job->row->isHuge()) {
            return new Arguments([], 'Its payload is over 10 MB.');
        }
        $payload = $this->source()->payload($job->row);

        return (
            $payload === null
                ? new Arguments([], 'It has just been retried or discarded.')
                : $reports->arguments(payload: $payload)
        );
    }

    /** @throws Unavailable */
    public function source(): Source
    {
        return $this->source ??= $this->opener->open();
    }

    /**
     * @param list<Row> $rows
     * @param list<int> $otherOffsets Grows by what these rows show.
     * @return list<FailedJob>
     * @throws Unavailable
     */
    private function matching(
        Reports $reports,
        array $rows,
        Detail $detail,
        array &$otherOffsets,
        ?Filter $filter = null,
    ): array {
        if ($rows === []) {
            return [];
        }
        $needsExceptions = $detail !== Detail::Count || $filter?->needsExceptions() === true;
        $queues = array_map($this->queueName(...), $rows);
        $answer = $reports->failedJobs(
            class: $filter?->get('class'),
            message: $filter?->get('message'),
            queue: $filter?->get('queue'),
            group: $filter?->get('group'),
            since: $filter?->range?->since,
            until: $filter?->range?->until,
            detail: $detail->value,
            otherOffsets: $otherOffsets,
            rows: array_map(
                static fn(Row $row, string $queue): FailedRow => new FailedRow(
                    head: $row->head,
                    tail: $row->tail,
                    exception: $needsExceptions ? $row->exception : '',
                    connection: $row->connection,
                    queue: $queue,
                    failedAt: $row->failedAt,
                ),
                $rows,
                $queues,
            ),
        );
        $otherOffsets = $answer->otherOffsets;

        return array_map(
            static fn(FailedLine $line): FailedJob => new FailedJob($rows[$line->row], $line, $queues[$line->row]),
            $answer->matches,
        );
    }

    /**
     * The newest failures show in which time zones the workers write, also those that a filter passes over.
     *
     * @throws Unavailable
     */
    private function learnZones(Reports $reports, Tally $tally): void
    {
        $this->from($reports, $this->newest(), $tally);
    }

    /**
     * A few jobs, from that position back.
     *
     * @return list<FailedJob>
     * @throws Unavailable
     */
    private function from(Reports $reports, int $position, Tally $tally): array
    {
        $lots = $this->source()->rows(Filter::ofIds([]), $position, true, false);
        $rows = array_slice(
            Arr::first($lots, static fn(array $lot): bool => $lot !== []) ?? [],
            0,
            self::SELECTED_AT_ONCE,
        );

        return $this->matching($reports, $rows, Detail::Show, $tally->otherOffsets);
    }

    /** For SQS, Laravel keeps the queue's URL. */
    private function queueName(Row $row): string
    {
        return str_contains($row->queue, '://')
            ? $this->connections->queueName($row->connection, $row->queue)
            : $row->queue;
    }

    /** @throws Unavailable */
    private function count(Reports $reports, Filter $filter, int $upTo, Budget $budget): Tally
    {
        if ($filter->needsExtension()) {
            [$tally, $isSpent] = [new Tally(), false];
            foreach ($this->lots($reports, $filter, $upTo, Detail::Count, $tally) as $lot) {
                if ($isSpent) {
                    $tally->isWhole = false;
                    break;
                }
                [$tally->jobs, $isSpent] = [$tally->jobs + count($lot), $budget->isSpent()];
            }

            return $tally;
        }

        $tally = new Tally();
        foreach ($this->source()->counts($this->resolved($filter), $upTo) as $at => $countLot) {
            if ($at > 0 && $budget->isSpent()) {
                $tally->isWhole = false;
                break;
            }
            $tally->jobs += $countLot();
        }

        return $tally;
    }

    /** @throws Unavailable */
    private function resolved(Filter $filter): Filter
    {
        $batch = $filter->get('batch');

        return $batch === null ? $filter : $filter->narrowedTo($this->batches->failedJobIds($batch));
    }
}
