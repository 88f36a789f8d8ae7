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
            return $app->make(QueenMonitor\Settings\RedisSettings::class)->of("default");
        }, ' . var_export(array_column($cases, 0), true) . ')');

        foreach ($cases as $at => [$redis, $expected]) {
            $this->assertSame(array_replace($understood[$at], $expected), $understood[$at], json_encode($redis));
        }
    }

    public function testAConnectionThatCannotHoldTheStoreIsRefusedByNameAndJobsStillRun(): void
    {
        $redis = ['clusters' => ['big' => [['host' => '127.0.0.1']]], 'watched' => ['tcp://127.0.0.1:1']];
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis'])->write(
            'config/database.php',
            '<?php return ' . var_export(['redis' => $redis], true) . ';',
        );

        foreach ([
            'typo' => 'is not in',
            'watched' => 'uses Sentinel',
            'big' => 'is a Redis Cluster',
        ] as $name => $why) {
            $report = $this->report($app->env(['QUEEN_MONITOR_REDIS_CONNECTION' => $name]));
            $this->assertStringContainsString("\"{$name}\" {$why}", $report['error']);
        }
        $this->runJobs(2, $app);
        $this->assertLoggedOnce($app, 'Redis Cluster', 'QUEEN_MONITOR_REDIS_CONNECTION');
    }
}
