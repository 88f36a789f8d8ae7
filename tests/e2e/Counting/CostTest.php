<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\TestCase;

/** Instructions are counted, not timed, so the machine's load has no say. */
#[Group('release')]
final class CostTest extends TestCase
{
    /** As docs/contributing/benchmarks.md gives it. */
    private const ADDED_ON_THE_JOBS_THREAD = 38_000;

    public function testAJobsOwnThreadPaysNoMoreThanItDid(): void
    {
        $monitored = Instructions::monitoredApp();
        $added = Instructions::perJob($monitored)['own'] - Instructions::perJob(Instructions::bareApp())['own'];

        $this->assertGreaterThan(2000, $monitored->outcomes()['App\Jobs\Queries']['processed']);
        $this->assertLessThan(1.1 * self::ADDED_ON_THE_JOBS_THREAD, $added);
    }
}
