<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use QueenMonitor\Sources\FailedJobs\Row;

/** Removes jobs from among the failed. */
interface Taker
{
    /**
     * Removes a job, provided that `$meanwhile` returns. Of several who try at once, one gets it.
     *
     * @param Closure(?string=): void $meanwhile It is given the payload, if a provider hands one out for the push.
     * @return bool False if it is no longer there.
     */
    public function take(Row $row, Closure $meanwhile): bool;
}
