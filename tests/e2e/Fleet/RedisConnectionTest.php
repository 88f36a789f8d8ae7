<?php

declare(strict_types=1);

namespace Tests\Fleet;

/** The store's address comes from config/database.php, in whichever way the application wrote it there. */
final class RedisConnectionTest extends FleetTestCase
{
    public function testEachWayToWriteAConnectionIsUnderstood(): void
    {
        $app = $this->app();
        $tls = ['tls' => ['ca_file' => null]];
        $login = ['username' => 'app', 'password' => 'p w'];
        $cases = [
            [
                ['default' => ['host' => 'cache', 'port' => '6380', 'database' => '2', 'password' => '']],
                ['host' => 'cache', 'port' => 6380, 'database' => 2, 'password' => null, 'tls' => null],
            ],
            [
                ['default' => ['url' => 'redis://app:p%20w@cache:1/3', 'host' => 'other', 'database' => '0']],
                ['host' => 'cache', 'port' => 1, 'database' => 3, ...$login],
            ],
            [
                ['default' => ['url' => 'tcp://:1234@[::1]:1?database=4']],
                ['host' => '::1', 'database' => 4, 'password' => '1234'],
            ],
            [['default' => ['url' => 'rediss://cache']], ['port' => 6379, ...$tls]],
            [['default' => ['host' => 'tls://cache']], ['host' => 'cache', ...$tls]],
            [
                ['default' => ['scheme' => 'tls', 'ssl' => ['verify_peer' => false]]],
                [...$tls, 'skip_verification' => true],
            ],
            [
                ['default' => ['scheme' => 'tls'], 'options' => ['context' => ['stream' => ['cafile' => 'ca.pem']]]],
                ['tls' => ['ca_file' => "{$app->path}/ca.pem"]],
            ],
            [
                ['default' => ['scheme' => 'tls', 'context' => ['stream' => ['verify_peer_name' => false]]]],
                ['skip_verification' => false, 'skip_name_verification' => true],
            ],
            [
                ['default' => ['tcp://replica', 'tcp://primary?role=master', 'options' => ['replication' => 'predis']]],
                ['host' => 'primary', 'topology' => ['kind' => 'single']],
            ],
            [
                [
                    'clusters' => [
                        'default' => [['url' => 'tls://app:p%20w@a:1/2'], ['host' => 'b']],
                        'options' => ['prefix' => 'all-'],
                    ],
                ],
                [
                    ...$tls,
                    ...$login,
                    'database' => 0,
                    'prefix' => 'all-{queen-monitor:Laravel:queen-metrics}:',
                    'topology' => ['kind' => 'cluster', 'nodes' => [['a', 1], ['b', 6379]]],
                ],
            ],
            [
                ['client' => 'predis', 'clusters' => ['default' => [['host' => 'a'], ['host' => 'b']]]],
                ['host' => 'a', 'topology' => ['kind' => 'single']],
            ],
            [['default' => ['host' => '/run/redis.sock', 'port' => 0]], ['socket' => '/run/redis.sock']],
            [['default' => ['scheme' => 'unix', 'path' => '/run/redis.sock']], ['socket' => '/run/redis.sock']],
            [['default' => ['password' => ['app', 'p w']]], $login],
            [['default' => ['context' => ['auth' => ['app', 'p w']]]], $login],
            [['default' => ['host' => 'cache', 'password' => null], 'options' => ['parameters' => $login]], $login],
            [
                ['default' => ['host' => 'cache'], 'options' => ['prefix' => 'all-']],
                ['prefix' => 'all-queen-monitor:Laravel:queen-metrics:'],
            ],
            [
                ['default' => ['options' => ['prefix' => 'own-']], 'options' => ['prefix' => 'all-']],
                ['prefix' => 'own-queen-monitor:Laravel:queen-metrics:'],
            ],
        ];

        $understood = $app->run('return array_map(function ($redis) use ($app) {
            config(["database.redis" => $redis]);
            return $app->make(QueenMonitor\Servers\Store\RedisSettings::class)->of("default");
        }, ' . var_export(array_column($cases, 0), true) . ')');

        foreach ($cases as $at => [$redis, $expected]) {
            $this->assertSame(array_replace($understood[$at], $expected), $understood[$at], json_encode($redis));
        }
    }

    public function testSentinelsAreReadAsPredisAndThePhpredisConnectorsWriteThem(): void
    {
        $login = ['password' => 'data', 'database' => 2];
        $ways = [
            [
                'tcp://a:1?password=watch',
                'tcp://b:26379?password=watch',
                'options' => ['replication' => 'sentinel', 'service' => 'main', 'parameters' => $login],
            ],
            [
                'sentinel_hosts' => [['host' => 'a', 'port' => 1], ['host' => 'b']],
                'sentinel_service' => 'main',
                'sentinel_password' => 'watch',
                ...$login,
            ],
            ['sentinel_host' => 'a', 'sentinel_port' => '1', 'sentinel_password' => 'watch', ...$login],
        ];

        $understood = $this->app()->run('return array_map(function ($connection) use ($app) {
            config(["database.redis" => ["default" => $connection]]);
            $redis = $app->make(QueenMonitor\Servers\Store\RedisSettings::class)->of("default");
            $sentinels = array_map(fn ($one) => "{$one["password"]}@{$one["host"]}:{$one["port"]}/{$one["database"]}", $redis["topology"]["sentinels"]);
            return [$redis["password"], $redis["database"], $redis["topology"]["service"], ...$sentinels];
        }, ' . var_export($ways, true) . ')');

        $both = ['data', 2, 'main', 'watch@a:1/0', 'watch@b:26379/0'];
        $this->assertSame([$both, $both, ['data', 2, 'mymaster', 'watch@a:1/0']], $understood);
    }

    public function testAConnectionThatIsNotThereIsRefusedByNameAndJobsStillRun(): void
    {
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis', 'QUEEN_MONITOR_REDIS_CONNECTION' => 'typo']);

        $this->assertStringContainsString('"typo" is not in', $this->report($app)['error']);
        $this->runJobs(2, $app);
        $this->assertLoggedOnce($app, '"typo"', 'QUEEN_MONITOR_REDIS_CONNECTION');
    }
}
