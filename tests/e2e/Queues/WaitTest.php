<?php

declare(strict_types=1);

namespace Tests\Queues;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class WaitTest extends QueueTestCase
{
    public static function drivers(): array
    {
        return ['database' => ['database'], 'redis' => ['redis']];
    }

    #[DataProvider('drivers')]
    public function testTheWaitRunsFromWhenAJobBecameDue(string $driver): void
    {
        $seen = $this->scenario($this->appOn($driver), '
            $seen["empty"] = $look();
            Queue::later(120, $job);
            $at(100); $seen["delayed"] = $look();
            $at(180); $seen["due with no worker"] = $look();
            $held = Queue::pop();
            $at(200); $seen["running"] = $look();
            $held->release(300);
            $at(499); $seen["in backoff"] = $look();
            $at(505); $seen["backoff over"] = $look();
            Queue::pop();
            $at(594); $seen["reserved"] = $look();
            $at(602); $seen["reservation expired"] = $look();
            Queue::pop()->delete();
            Queue::push($job);
            $at(610); Queue::push($job);
            $at(644); $seen["fresh"] = $look();
            return $seen;');

        $this->assertSame(
            [
                'empty' => [0, 0, 0, 0],
                'delayed' => [0, 1, 0, 0],
                'due with no worker' => [1, 0, 0, 60],
                'running' => [0, 0, 1, 0],
                'in backoff' => [0, 1, 0, 0],
                'backoff over' => [1, 0, 0, 5],
                'reserved' => [0, 0, 1, 0],
                'reservation expired' => [1, 0, 0, 7],
                'fresh' => [2, 0, 0, 42],
            ],
            $seen,
        );
    }

    #[DataProvider('drivers')]
    public function testADelayIsNotWaitingOnceABusyWorkerHasMovedTheJob(string $driver): void
    {
        $this->assertSame([1, 0, 1, 5], $this->scenario($this->appOn($driver), '
            Queue::later(119, $job);
            Queue::later(120, $job);
            $at(121); Queue::pop();
            $at(125); return $look();'));
    }

    #[DataProvider('drivers')]
    public function testAJobRetriedByHandWaitsFromTheRetry(string $driver): void
    {
        $this->assertSame(
            [1, 0, 0, 9],
            $this->scenario($this->appOn($driver), '
            Queue::push($job);
            $held = Queue::pop();
            app("queue.failer")->log(config("queue.default"), "default", $held->getRawBody(), new Exception);
            $held->delete();
            $at(5000); Artisan::call("queue:retry all");
            $at(5009); return $look();'),
        );
    }

    public function testTimeInsideATransactionIsNotWaiting(): void
    {
        $seen = $this->scenario($this->appOn('redis'), '
            DB::transaction(function () use ($job, $at) { Queue::push($job->afterCommit()); $at(600); });
            $at(610); $seen["first sight"] = $look();
            $at(640); $seen["seen before"] = $look();
            return $seen;');

        $this->assertSame(['first sight' => [1, 0, 0, null], 'seen before' => [1, 0, 0, 30]], $seen);
    }

    /** As Horizon's does, and every driver before Laravel 12.11. */
    public function testADelayThatTheDriverLeavesOutOfThePayloadIsNotWaiting(): void
    {
        $this->assertSame([3, 0, 1, 5], $this->scenario($this->appOn('redis'), '
            $driver = new class(app("redis")) extends Illuminate\Queue\RedisQueue {
                public function later($delay, $job, $data = "", $queue = null) {
                    return $this->laterRaw($delay, $this->createPayload($job, $queue, $data), $queue);
                }
            };
            $driver->setContainer(app());
            foreach ([119, 120, now()->addSeconds(120), new DateInterval("PT120S")] as $delay) $driver->later($delay, $job);
            $at(121); Queue::pop();
            $at(125); return $look();'));
    }

    public function testALaterAttemptInARedisListGetsALowerBound(): void
    {
        $seen = $this->scenario($this->appOn('redis'), '
            Queue::push($job); Queue::push($job); Queue::push($job);
            foreach ([Queue::pop(), Queue::pop(), Queue::pop()] as $held) $held->release(1000);
            $at(1000); Queue::pop();
            $at(1010); $seen["first sight"] = $look();
            $at(1040); $seen["seen before"] = $look();
            Queue::pop(); Queue::push($job);
            $at(1052); $seen["another head, and a first attempt behind"] = $look();
            return $seen;');

        $this->assertSame(
            [
                'first sight' => [2, 0, 1, null],
                'seen before' => [2, 0, 1, 30],
                'another head, and a first attempt behind' => [2, 0, 2, 12],
            ],
            $seen,
        );
    }

    #[DataProvider('drivers')]
    public function testAMillionJobsAreCountedWithoutBeingLoaded(string $driver): void
    {
        $fill = $driver === 'redis'
            ? 'Illuminate\Support\Facades\Redis::eval("for i = 1, 999999 do redis.call(\'rpush\', KEYS[1], \'{}\') end", 1, "queues:default");'
            : 'DB::statement("with recursive n(i) as (select 1 union all select i + 1 from n where i < 999999)
                insert into jobs (queue, payload, attempts, available_at, created_at) select \'default\', \'{}\', 0, ?, 0 from n", [now()->timestamp]);';
        $this->ownRedis($port = Testbed::freePort());
        $app = $this->app(['QUEUE_CONNECTION' => $driver, 'REDIS_PORT' => $port]);

        [$figures, $bytes] = $this->scenario(
            $app,
            'Queue::push($job);' . $fill . '
            $at(30); $look(); memory_reset_peak_usage();
            return [$look(), memory_get_peak_usage() - memory_get_usage()];',
        );

        $this->assertSame([1_000_000, 0, 0, 30], $figures);
        $this->assertLessThan(1 << 20, $bytes);
    }

    public function testARedisClusterIsAskedWithItsHashTags(): void
    {
        $this->ownRedis(
            $port = Testbed::freePort(),
            '--cluster-enabled',
            'yes',
            '--cluster-port',
            (string) Testbed::freePort(),
            '--cluster-announce-ip',
            '127.0.0.1',
        );
        Process::run(['redis-cli', '-p', $port, 'cluster', 'addslotsrange', 0, 16_383])->succeeded();
        $this->eventually(static fn() => str_contains(
            Process::run(['redis-cli', '-p', $port, 'cluster', 'info'])->output(),
            'cluster_state:ok',
        ));
        $app = $this->app(['QUEUE_CONNECTION' => 'redis'])->configure('queen-monitor', ['waits' => [
            'redis:{mail}' => 60,
        ]]);

        $this->assertSame(
            [
                [2,         0,       0,        20],
                [1,         1,       0,        15],
                ['default', 'stray', '{mail}'],
            ],
            $this->scenario($app, '
            config(["database.redis" => ["client" => "predis", "options" => ["cluster" => "redis"], "clusters" => ["default" => [["host" => "127.0.0.1", "port" => '
            . $port
            . ']]]]]);
            Queue::push($job); Queue::push($job);
            Queue::laterOn("{mail}", 5, $job); Queue::laterOn("{mail}", 500, $job);
            Queue::laterOn("stray", 500, $job);
            $at(20); return [$look(), $look("{mail}"), array_column($rows(), "queue")];'),
        );
    }

    public function testASilentRedisIsAskedOnceAndHidesNoOtherQueue(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->app(['REDIS_PORT' => $port])->configure('queen-monitor', ['waits' => [
            'redis:a,b,c,d,e,f' => 60,
        ]]);
        $redis->signal(SIGSTOP);

        $errors = array_column($this->scenario($app, 'return $rows();'), 'error', 'queue');

        $this->assertNull($errors['default']);
        $this->assertStringContainsString((string) $port, $errors['a']);
        // Asking for each queue would have used up the budget, which is a different error.
        $this->assertSame($errors['a'], $errors['f']);
    }

    private function appOn(string $driver): App
    {
        return $this->app($driver === 'redis' ? Services::redisQueueEnv() : []);
    }
}
