<?php

declare(strict_types=1);

namespace Tests\Queues;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class DiscoveryTest extends QueueTestCase
{
    #[DataProviderExternal(WaitTest::class, 'drivers')]
    public function testEveryQueueThatHoldsAJobIsFoundUntilItIsEmpty(string $driver): void
    {
        $redis = Services::redisQueueEnv();
        $app = $this->app([...$redis, 'QUEUE_CONNECTION' => $driver, 'REDIS_PREFIX' => "[a]*{$redis['REDIS_PREFIX']}"]);

        $seen = $this->scenario($app, '
            foreach (["emials", "2024", "user:notify", "a:delayed", "{tagged}", "größe"] as $queue) Queue::pushOn($queue, $job);
            Queue::laterOn("only-delayed", 60, $job);
            Queue::pushOn("only-reserved", $job); Queue::pop("only-reserved");
            Queue::pushOn("drained", $job); $rows(); Queue::pop("drained")->delete();
            Illuminate\Support\Facades\Redis::hset("queues:stats", "a", "b");
            return array_map(fn ($row) => "{$row["queue"]} {$row["pending"]}/{$row["delayed"]}/{$row["running"]}", $rows());');

        $this->assertSame(
            [
                '2024 1/0/0',
                'a:delayed 1/0/0',
                'default 0/0/0',
                'emials 1/0/0',
                'größe 1/0/0',
                'only-delayed 0/1/0',
                'only-reserved 0/0/1',
                'user:notify 1/0/0',
                '{tagged} 1/0/0',
            ],
            $seen,
        );
    }

    #[DataProviderExternal(WaitTest::class, 'drivers')]
    public function testAThousandQueuesTakeFewRequests(string $driver): void
    {
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->app(['QUEUE_CONNECTION' => $driver, 'REDIS_PORT' => $port]);

        [$rows, $queries] = $this->scenario($app, '
            DB::transaction(function () use ($job) { foreach (range(1, 1000) as $n) Queue::pushOn("tenant-{$n}", $job); });
            Illuminate\Support\Facades\Redis::config("resetstat");
            $at(30); DB::enableQueryLog();
            return [$rows(), count(DB::getQueryLog())];');

        $this->assertSame([0 => 1, 30 => 1000], array_count_values(array_column($rows, 'oldest_wait_seconds')));
        $this->assertLessThan(10, $queries);
        $statistics = Process::run(['redis-cli', '-p', $port, 'info', 'commandstats'])->output();
        preg_match_all('/cmdstat_(?:eval|scan):calls=(\d+)/', $statistics, $calls);
        $this->assertLessThan(40, array_sum($calls[1]));
        $this->assertStringNotContainsString('cmdstat_keys', $statistics);
    }

    public function testALargeRedisIsSearchedOverSeveralRunsAndSaysSoMeanwhile(): void
    {
        $this->ownRedis($port = Testbed::freePort(), '--enable-debug-command', 'yes');
        Process::run(['redis-cli', '-p', $port, 'debug', 'populate', 500_000])->succeeded();
        $app = $this->app(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        // A web request's share of the search is the shorter.
        $app->processEnv = ['APP_RUNNING_IN_CONSOLE' => 'false'];

        $seen = $this->scenario($app, '
            $scans = fn () => Illuminate\Support\Facades\Redis::info("commandstats")["Commandstats"]["cmdstat_scan"];
            $run = function ($seconds) use ($at, $facts) { app()->forgetScopedInstances(); $at($seconds); return $facts(); };
            foreach (range(1, 20) as $n) Queue::pushOn("q{$n}", $job);
            $seen["first"] = $run(0)["listings"][0];
            for ($time = 1; ($last = $run($time))["listings"][0]["state"] === "partial" && $time < 1000; $time++);
            $seen["found"] = count($last["queues"]);
            $before = $scans();
            $seen["resting"] = [count($run($time + 10)["queues"]), $scans() === $before];
            return $seen;');

        $this->assertSame('partial', $seen['first']['state']);
        $this->assertMatchesRegularExpression('/has 500,040 keys, of which about \d+% have/', $seen['first']['reason']);
        $this->assertSame(21, $seen['found']);
        $this->assertSame([21, true], $seen['resting']);
    }

    public function testARedisThatForbidsScanIsStillMeasuredAndSaysThatQueuesMayBeMissing(): void
    {
        $this->ownRedis($port = Testbed::freePort(), '--rename-command', 'SCAN', '');
        $app = $this->app(['QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        $app->run('Queue::push(new App\Queues\Chore)');

        $report = $app->json('queen:queues');

        $this->assertSame([1, 'unsupported'], [$report['queues'][0]['pending'], $report['listings'][0]['state']]);
        $this->assertStringContainsString('cannot be listed without SCAN', $app->artisan('queen:queues')->output());
    }

    public function testJobsSentToAStockConnectionThatNothingElseNamesAreFound(): void
    {
        foreach (['database' => 'redis', 'redis' => 'database'] as $default => $other) {
            $app = $this->app([...Services::redisQueueEnv(), 'QUEUE_CONNECTION' => $default]);
            $this->assertSame(["{$default}:default"], array_keys($this->queues($app)));

            $app->run("Queue::connection('{$other}')->pushOn('stray', new App\\Queues\\Chore)");

            $this->assertSame(1, $this->queues($app)["{$other}:stray"]['pending']);
        }
    }

    public function testAForwardedQueueIsOneRowAndJobsLeftBehindAreAnError(): void
    {
        $app = $this->app();
        $app->run('Queue::pushOn("old", new App\Queues\Chore)');
        $app->write('routes/console.php', '<?php Queue::forward(["default" => "main", "old" => "main"]);');
        $app->start('queue:work', '--sleep=600');
        $this->eventually(fn() => $this->assertSame(1, $this->queues($app)['database:main']['workers']));

        $report = $app->json('queen:queues');

        $this->assertSame(['main'], array_column($report['queues'], 'queue'));
        $this->assertContains(['database', 'default'], $report['queues'][0]['worked_as']);
        $this->assertStringContainsString(
            'database:old holds 1 job that no',
            $report['configuration_errors'][0]['message'],
        );
    }

    public function testWorkedQueuesStayListedWhileTheStoreIsDown(): void
    {
        $store = $this->ownRedis($port = Testbed::freePort());
        $app = $this->app([...Services::redisQueueEnv(), 'QUEUE_CONNECTION' => 'sync']);
        $app->env(['QUEEN_MONITOR_STORE' => 'redis', 'QUEEN_MONITOR_REDIS_CONNECTION' => 'store']);
        $app->write('config/database.php', str_replace(
            "return [\n",
            "return ['redis' => ['client' => 'predis', 'options' => ['prefix' => env('REDIS_PREFIX')],
                'default' => ['host' => '127.0.0.1', 'port' => env('REDIS_PORT')], 'store' => ['host' => '127.0.0.1', 'port' => {$port}]],",
            $app->read('config/database.php'),
        ));
        $app->work('redis', '--queue=worked')->succeeded();
        $this->assertSame(['redis:worked'], array_keys($this->queues($app)));
        $app->run('Queue::connection("redis")->pushOn("new", new App\Queues\Chore)');

        $store->kill();

        $this->assertSame(
            ['redis:new' => [1, null], 'redis:worked' => [0, null]],
            array_map(static fn($row) => [$row['pending'], $row['workers']], $this->queues($app)),
        );
    }
}
