<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Row;

/** Where Laravel's failed-job provider keeps its jobs. Of a filter it applies the ids, and may spare other rows. */
interface Source extends Taker
{
    /**
     * The position of the job that failed last, or 0.
     *
     * @throws Unanswered
     */
    public function newest(): int;

    /**
     * A few at a time, each lot with the position that has been reached. A lot may be empty.
     *
     * @return iterable<int, list<Row>>
     * @throws Unanswered
     */
    public function rows(Filter $filter, int $upTo, bool $isNewestFirst, bool $withExceptions): iterable;

    /**
     * How many rows each lot would have. A lot is counted only when its closure is called.
     *
     * @return iterable<int, Closure(): int>
     * @throws Unanswered
     */
    public function counts(Filter $filter, int $upTo): iterable;

    /** A number that stands for this one failure, whatever others come and go. */
    public function mark(Row $row): int;

    /**
     * Those that are still there, with their exceptions, oldest first.
     *
     * @param non-empty-list<int> $marks
     * @return list<Row>
     * @throws Unanswered
     */
    public function marked(array $marks): array;

    /** @throws Unanswered */
    public function payload(Row $row): ?string;
}
