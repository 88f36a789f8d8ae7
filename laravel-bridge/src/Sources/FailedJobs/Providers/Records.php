<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use QueenMonitor\Sources\FailedJobs\Row;

/** The failed jobs of a provider that keeps no table. Each is an object, as the provider's `find()` gives it. */
interface Records
{
    /** @return iterable<object> In any order, but of those that failed in one second the newest first. */
    public function all(): iterable;

    /** This very failure, and not a later one of its job. */
    public function find(Row $row): ?object;

    /** As far as the provider allows, this too leaves a later failure of its job. */
    public function remove(Row $row): void;
}
