<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sources;

use Closure;
use QueenMonitor\FailedJobs\Row;

/** Removes jobs from among the failed. */
interface Taker
{
    /**
     * Removes a job, provided that `$meanwhile` returns. Of several who try at once, one gets it.
     *
     * @param Closure(): void $meanwhile
     * @return bool False if it is no longer there.
     */
    public function take(Row $row, Closure $meanwhile): bool;
}
