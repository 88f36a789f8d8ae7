<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

/** Each kind of Redis holds both the queue and the store. */
#[Group('release')]
final class RedisTest extends PlatformTestCase
{
    private const ON_REDIS = ['QUEUE_CONNECTION' => 'redis', 'QUEEN_MONITOR_STORE' => 'redis'];

    #[TestWith(['predis'])]
    #[TestWith(['phpredis'])]
    public function testValkey(string $client): void
    {
        $program = Testbed::part('drivers', 'valkey/bin/valkey-server');
        $server = new Process([
            $program,
            '--bind',
            '127.0.0.1',
            '--port',
            $port = Testbed::freePort(),
        ], Testbed::folder());
        $this->eventually(static fn() => str_contains($server->output(), 'Ready to accept'));

        $this->assertMonitors($this->appWith($client)->env(['REDIS_PORT' => $port]));
    }

    #[TestWith(['predis'])]
    #[TestWith(['phpredis'])]
    public function testAClusterOfThree(string $client): void
    {
        $nodes = [];
        foreach (range(1, 3) as $_) {
            $options = ['--cluster-enabled', 'yes', '--cluster-port', (string) Testbed::freePort()];
            $this->ownRedis($port = Testbed::freePort(), ...$options);
            $nodes["127.0.0.1:{$port}"] = ['host' => '127.0.0.1', 'port' => $port];
        }
        Process::run(['redis-cli', '--cluster', 'create', ...array_keys($nodes), '--cluster-yes'])->succeeded();
        foreach ($nodes as ['port' => $port]) {
            $this->eventually(static fn() => str_contains(self::ask($port, 'cluster', 'info'), 'cluster_state:ok'));
        }

        $app = $this->appWith($client)->configure('database', [
            'redis' => [
                'client' => $client,
                'options' => ['cluster' => 'redis', 'prefix' => 'shop-'],
                'clusters' => ['default' => array_values($nodes)],
            ],
        ]);
        $this->assertMonitors($app);

        $app->run('App\Acting\Refund::dispatch(1); App\Acting\Refund::dispatch(2)->delay(600)');
        $move = static fn(string $move): int => $app->json('queen:waiting', '--class=Refund', $move, '--force')['done'];
        $this->assertSame(2, $move('--hold'));
        $this->assertSame(
            ['default' => 2],
            array_filter(array_column($app->json('queen:queues')['queues'], 'held', 'queue')),
        );
        $this->assertSame([2, 1, 2], array_map($move, ['--put-back', '--run-now', '--remove']));
    }

    #[TestWith(['predis'])]
    #[TestWith(['phpredis'])]
    public function testAClusterBehindOneAddress(string $client): void
    {
        $this->ownRedis(
            $port = Testbed::freePort(),
            '--cluster-enabled',
            'yes',
            '--cluster-port',
            (string) Testbed::freePort(),
        );
        self::ask($port, 'cluster', 'addslotsrange', '0', '16383');
        $this->eventually(static fn() => str_contains(self::ask($port, 'cluster', 'info'), 'cluster_state:ok'));
        $app = $this->appWith($client)->env(['REDIS_PORT' => $port, 'REDIS_QUEUE' => '{default}']);
        $app->run('foreach ([1, 2, 3] as $number) App\History\Order::dispatch($number);
            App\History\Order::dispatch(4)->onQueue("{mail}");');
        $app->work('--max-jobs=1')->succeeded();
        $app->env(['CACHE_STORE' => 'redis', 'REDIS_CACHE_DB' => 0])->artisan(
            'queue:pause',
            'redis:{mail}',
        )->succeeded();

        $this->assertOutcomes($app, ['processed' => 1]);
        $figures = static fn(array $queue): array => [
            $queue['queue'],
            $queue['error'],
            $queue['pending'],
            $queue['paused'],
        ];
        $this->assertSame(
            [
                ['{default}', null, 2, false],
                ['{mail}',    null, 1, true],
            ],
            array_map($figures, $app->json('queen:queues')['queues']),
        );
        $this->assertStringContainsString(
            'Order',
            $app->artisan('queen:backlog', 'redis:{default}')->succeeded()->output(),
        );
        $this->assertSame([true, ['a' => '1', 'b' => '2', 'c' => null]], $app->run('return app(QueenMonitor\Servers\BoundedCache::class)->use(fn ($cache) => [
                $cache->setMultiple(["a" => "1", "b" => "2"], 60),
                $cache->getMultiple(["a", "b", "c"]),
            ])'));
        $said = $app->env(['REDIS_QUEUE' => 'untagged'])->artisan('queen:queues')->text();
        $this->assertStringContainsString('braces', $said);
        $this->assertStringNotContainsString('TLS', $said);
    }

    public function testOneWorkerCountsOnThroughASentinelFailover(): void
    {
        $primary = $this->ownRedis($first = Testbed::freePort(), '--repl-diskless-sync-delay', '0');
        $this->ownRedis($second = Testbed::freePort(), '--replicaof', '127.0.0.1', (string) $first);
        $this->eventually(static fn() => str_contains(self::ask($first, 'info', 'replication'), 'state=online'));
        $sentinel = $this->sentinel($first);
        $app = $this->appWith('predis')->configure('database', [
            'redis' => [
                'client' => 'predis',
                'default' => [
                    "tcp://127.0.0.1:{$sentinel}",
                    'options' => ['replication' => 'sentinel', 'service' => 'main'],
                ],
            ],
        ]);
        $this->assertMonitors($app);

        $worker = $app->start('queue:work', '--sleep=0.2');
        $app->run('App\History\Order::dispatch(6);');
        $this->assertOutcomes($app, ['processed' => 5, 'failed' => 1]);
        $this->eventually(static fn() => self::ask($first, 'dbsize') === self::ask($second, 'dbsize'));
        $primary->kill();
        $this->eventually(static fn() => str_contains(self::ask($sentinel, 'info', 'sentinel'), ":{$second},"));

        $app->run('App\History\Order::dispatch(7);');
        $this->assertOutcomes($app, ['processed' => 6, 'failed' => 1]);
        $this->assertQueueHolds($app, pending: 0, delayed: 1);
        $this->assertTrue($worker->isRunning());
    }

    /** Gives its port. */
    private function sentinel(int $primary): int
    {
        [$folder, $port] = [Testbed::folder(), Testbed::freePort()];
        file_put_contents("{$folder}/sentinel.conf", <<<CONF
            bind 127.0.0.1
            port {$port}
            sentinel monitor main 127.0.0.1 {$primary} 1
            sentinel down-after-milliseconds main 2000
            CONF);
        $sentinel = new Process(['redis-server', 'sentinel.conf', '--sentinel'], $folder);
        $this->eventually(static fn() => str_contains($sentinel->output(), '+slave'));

        return $port;
    }

    private function appWith(string $client): App
    {
        $app = $this->app(self::ON_REDIS);

        return $client === 'phpredis' ? $app->withMoreClients() : $app;
    }

    private static function ask(int $port, string ...$command): string
    {
        return Process::run(['redis-cli', '-p', $port, ...$command])->output();
    }
}
