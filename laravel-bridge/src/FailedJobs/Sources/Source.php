<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sources;

use Closure;
use QueenMonitor\FailedJobs\Filter;
use QueenMonitor\FailedJobs\Row;
use QueenMonitor\Servers\Unanswered;

/** Where Laravel's failed-job provider keeps its jobs. It applies what it can of a filter, and the extension the rest. */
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

    /** @throws Unanswered */
    public function payload(Row $row): ?string;
}
