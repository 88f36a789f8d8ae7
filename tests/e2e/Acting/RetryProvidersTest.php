<?php

declare(strict_types=1);

namespace Tests\Acting;

final class RetryProvidersTest extends RetryingTestCase
{
    public function testAWrappedTableIsNeverLoadedWhole(): void
    {
        $app = self::booting($this->app(), 'StandIns\Wrapper::install(); StandIns\Wrapper::install()');
        self::failing($app, 'Deliver::dispatch(1); Refund::dispatch(2, extra: str_repeat("x", 7000))');
        $app->run(
            'DB::statement("with recursive copies (n) as (select 1 union all select n + 1 from copies where n < 6000)
            insert into failed_jobs (uuid, connection, queue, payload, exception, failed_at)
            select n, connection, queue, payload, exception, failed_at from copies join failed_jobs on id = 2")',
        );
        $app->phpOptions = ['-d', 'memory_limit=64M'];

        $this->assertSame(1, $app->json('queen:retry', '--class=Deliver', '--force')['retried']);
        $this->assertSame([[1], 6001], [self::ran($app), self::failedCount($app)]);
        $this->assertSame(2, substr_count($app->read('storage/forgotten'), "\n"));
    }

    public function testOperatorsWhoRetryAtOnceThroughAWrapperPushEachJobOnce(): void
    {
        $app = self::booting(self::outage($this->appOn('postgres'), 100), 'StandIns\Wrapper::install()');

        $runs = array_map(static fn() => $app->start(
            'queen:retry',
            '--all',
            '--force',
            '--json',
            '--per-second=40',
        ), [1, 2]);
        $retried = array_map(
            static fn($run) => json_decode($run->wait()->succeeded()->output(), true)['retried'],
            $runs,
        );

        $this->assertSame(100, array_sum($retried));
        $this->assertEqualsCanonicalizing(range(1, 100), self::ran($app));
    }
}
