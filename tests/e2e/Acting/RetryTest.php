<?php

declare(strict_types=1);

namespace Tests\Acting;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;

final class RetryTest extends ActingTestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    #[TestWith(['postgres'])]
    public function testOperatorsWhoRetryAtOncePushEachJobOnce(string $server): void
    {
        $app = self::outage($this->appOn($server), 300);

        $runs = array_map(static fn() => $app->start(
            'queen:retry',
            '--all',
            '--force',
            '--json',
            '--per-second=60',
        ), [1, 2, 3]);
        $retried = array_map(
            static fn($run) => json_decode($run->wait()->succeeded()->output(), true)['retried'],
            $runs,
        );

        $this->assertSame(300, array_sum($retried));
        $this->assertGreaterThan(1, count(array_filter($retried)), 'They did not overlap.');
        $this->assertEqualsCanonicalizing(range(1, 300), self::ran($app));
    }

    #[Group('release')]
    #[TestWith(['phpredis'])]
    #[TestWith(['mariadb'])]
    public function testOperatorsWhoRetryAtOncePushEachJobOnceWithMoreClients(string $server): void
    {
        $this->testOperatorsWhoRetryAtOncePushEachJobOnce($server);
    }

    #[TestWith(['sqlite', 'Illuminate\Queue\Events\JobRetryRequested'])]
    #[TestWith(['postgres', 'Illuminate\Database\Events\TransactionCommitting'])]
    #[TestWith(['redis', 'Illuminate\Queue\Events\JobRetryRequested'])]
    public function testAKillLosesNoJobAndRepeatsNone(string $server, string $event): void
    {
        $app = self::outage($this->appOn($server), 10);
        $app->write(
            'routes/console.php',
            "<?php Event::listen('{$event}', function () { static \$seen = 0; ++\$seen === 4 && posix_kill(getmypid(), SIGKILL); });",
        );

        $this->assertSame(137, $app->artisan('queen:retry', '--all', '--force')->exitCode);
        $app->write('routes/console.php', '<?php');
        $this->assertSame(7, $app->json('queen:retry', '--all', '--force')['retried']);

        $this->assertSame(range(1, 10), self::ran($app));
    }

    #[Group('release')]
    #[TestWith(['mariadb', 'Illuminate\Database\Events\TransactionCommitting'])]
    public function testAKillLosesNoJobAndRepeatsNoneWithMoreClients(string $server, string $event): void
    {
        $this->testAKillLosesNoJobAndRepeatsNone($server, $event);
    }

    public function testAJobThatFailsAgainIsNotPickedUpAgainAndThePaceIsKept(): void
    {
        $app = self::outage($this->appOn('redis'), 120);
        $app->start('queue:work', '--sleep=0.05');

        $started = microtime(true);
        $this->assertSame(120, $app->json('queen:retry', '--all', '--force', '--per-second=40/s')['retried']);

        $this->assertGreaterThan(2.9, microtime(true) - $started);
        $this->eventually(static fn() => self::failedCount($app) === 120);
        $this->eventually(static fn() => $app->outcomes() === ['App\Acting\Deliver' => ['failed' => 121]]);
    }

    public function testAnInterruptEndsItBetweenTwoJobs(): void
    {
        $app = self::outage($this->appOn('redis'), 50);
        $run = $app->start('queen:retry', '--all', '--force', '--per-second=1');
        $this->eventually(static fn() => self::failedCount($app) < 50);

        $this->assertSame(1, $run->signal(SIGINT)->wait()->exitCode);

        [$action] = $app->json('queen:audit')['actions'];
        $this->assertSame(['stopped', 50], [$action['state'], $action['done'] + self::failedCount($app)]);
        $this->assertSame(range(1, $action['done']), self::ran($app));
    }

    public function testWithTheQueuesServerDownHungOrFullNoJobIsRemoved(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = self::outage($this->app(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]), 20);

        foreach ([
            'OOM' => static fn() => Process::run(['redis-cli', '-p', $port, 'config', 'set', 'maxmemory', '1']),
            'did not answer in time' => static fn() => $redis->signal(SIGSTOP),
            'cannot be read' => $redis->kill(...),
        ] as $cause => $break) {
            $break();
            $run = $app->start('queen:retry', '--all', '--force')->wait(30);
            $this->assertSame([1, 20], [$run->exitCode, self::failedCount($app)]);
            $this->assertSays($run->text(), 'Retried 0 jobs', '20 jobs left among the failed', $cause);
        }
    }

    #[TestWith(['file'])]
    #[TestWith(['database'])]
    public function testLaravelsOtherProviders(string $driver): void
    {
        $app = $this->app(['QUEUE_FAILED_DRIVER' => $driver]);
        $app->run(
            'DB::statement("drop table failed_jobs"); DB::statement("create table failed_jobs (id integer primary key autoincrement, connection, queue, payload, exception, failed_at)")',
        );
        self::failing(
            $app,
            'foreach (range(1, 12) as $number) Deliver::dispatch($number); Refund::dispatch(13); Refund::dispatch(14)',
        );

        $newest = $app->json('queen:failed', '--class=Refund', '--since=1h', '--queue=default')['jobs'][0]['id'];
        $this->assertSame(1, $app->json('queen:discard', $newest, '--force')['discarded']);
        $runs = array_map(static fn() => $app->start(
            'queen:retry',
            '--class=Deliver',
            '--force',
            '--per-second=10',
        ), [1, 2]);
        array_map(static fn($run) => $run->wait()->succeeded(), $runs);

        $this->assertSame(1, self::failedCount($app));
        $this->assertEqualsCanonicalizing(range(1, 12), self::ran($app));
        $this->assertSays(
            $app->env(['QUEUE_FAILED_DRIVER' => 'null'])->artisan('queen:failed')->text(),
            'keeps no failed jobs',
        );
    }
}
