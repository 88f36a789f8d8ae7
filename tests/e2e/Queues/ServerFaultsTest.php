<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\App;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** A silent server is a socket that nobody reads. The connections waiting on it show how often it was waited for. */
final class ServerFaultsTest extends QueueTestCase
{
    public function testEachFaultOfARedisGetsItsOwnCure(): void
    {
        $this->ownRedis($port = Testbed::freePort(), '--requirepass', 'the-password');
        $app = $this->app(['QUEUE_CONNECTION' => 'redis', 'QUEEN_MONITOR_STORE' => 'redis']);
        foreach ([
            [$port,               'mistyped', 'Correct the password'],
            [$port,               null,       'REDIS_PASSWORD'],
            [Testbed::freePort(), null,       'Check that it is running'],
        ] as [$at, $password, $cure]) {
            $app->env(['REDIS_PORT' => $at, 'REDIS_PASSWORD' => $password]);
            $this->assertStringContainsString($cure, $this->queues($app)['redis:default']['cure']);
            $this->assertStringContainsString($cure, $this->storeCure($app));
        }
        $app->env([
            'QUEEN_MONITOR_STORE' => null,
            'REDIS_PORT' => Services::redisPort(),
            'REDIS_PASSWORD' => 'needless',
        ]);
        $this->assertStringStartsWith('Remove the password', $this->queues($app)['redis:default']['cure']);
    }

    public function testAWrongCaFileOrHeaderGetsItsOwnCure(): void
    {
        $app = $this->app([
            'QUEEN_URL' => 'https://127.0.0.1:' . Testbed::freePort(),
            'QUEEN_MONITOR_CA_FILE' => 'ca.pem',
        ]);
        $this->assertStringStartsWith('Correct that path', $this->storeCure($app));
        $this->assertStringStartsWith('Name a PEM file', $this->storeCure($app->write('ca.pem', 'not one')));

        $app->env([...Services::storeEnv('queen'), 'QUEEN_MONITOR_HEADERS' => '{"X Tenant":"shop"}']);
        $this->assertStringContainsString('QUEEN_MONITOR_HEADERS', $this->storeCure($app));
    }

    public function testASilentRedisIsWaitedForOnceThoughItIsStoreQueueAndCache(): void
    {
        [$socket, $port] = self::silentServer();
        $app = $this->app([
            'REDIS_PORT' => $port,
            'QUEEN_MONITOR_STORE' => 'redis',
            'QUEUE_CONNECTION' => 'redis',
            'CACHE_STORE' => 'redis',
            'APP_MAINTENANCE_DRIVER' => 'cache',
            'APP_MAINTENANCE_STORE' => 'redis',
        ]);

        $report = $app->json('queen:queues');

        $this->assertSame(1, self::callers($socket));
        $this->assertStringContainsString('timed out', $report['store_error']);
        $this->assertSame("Redis at 127.0.0.1:{$port} did not answer in time.", $report['queues'][0]['error']);
        $this->assertSame([null, null], [$report['queues'][0]['paused'], $report['maintenance']]);
        $this->assertSame(['pauses', 'maintenance'], array_column($report['unread'], 'subject'));
    }

    public function testASilentCacheHidesNoQueueWhateverTimeoutsItHas(): void
    {
        [$socket, $port] = self::silentServer();
        $app = $this->app(['CACHE_STORE' => 'redis', 'REDIS_PORT' => $port]);

        $facts = $this->scenario($app, '
            config(["database.redis.cache.read_write_timeout" => -1, "database.redis.options.persistent" => true]);
            Queue::push($job);
            return $facts();');

        $this->assertSame([1, null], [$facts['queues'][0]['pending'], $facts['queues'][0]['paused']]);
        $this->assertSame(1, self::callers($socket));
    }

    public function testASilentDatabaseIsWaitedForOnce(): void
    {
        [$socket, $port] = self::silentServer();
        $app = $this->app([
            'DB_CONNECTION' => 'pgsql',
            'DB_HOST' => '127.0.0.1',
            'DB_PORT' => $port,
            'DB_DATABASE' => 'app',
        ]);

        $this->assertStringContainsString('timeout', $this->queues($app)['database:default']['error']);
        $this->assertSame(1, self::callers($socket));
    }

    public function testPostgresqlIsMeasuredAndALockedTableIsNotWaitedFor(): void
    {
        $app = $this->app(['DB_CONNECTION' => 'pgsql', ...Services::postgresEnv()]);
        $migration = 'database/migrations/0001_01_01_000000_create_queue_and_cache_tables.php';
        $app->write($migration, strtr($app->read($migration), [
            'integer primary key autoincrement' => 'serial primary key',
            'datetime' => 'timestamp',
        ]));
        $app->artisan('migrate', '--force')->succeeded();

        [$figures, $isPaused, $locked] = $this->scenario($app, '
            Queue::pushOn("stray", $job); Queue::laterOn("stray", 60, $job); Queue::pause("database", "stray");
            $at(7); $seen = [$look("stray"), $rows()[1]["paused"]];
            DB::beginTransaction(); DB::statement("lock table jobs");
            app(QueenMonitor\Servers\Deadline::class)->allow(1);
            return [...$seen, $rows()[0]];');

        $this->assertSame([[1, 1, 0, 7], true], [$figures, $isPaused]);
        $this->assertNull($locked['pending']);
        $this->assertStringStartsWith('Look for a lock', $locked['cure']);
    }

    private function storeCure(App $app): string
    {
        $findings = json_decode($app->artisan('queen:doctor', '--json')->output(), true)['findings'];

        return array_column($findings, 'cure', 'id')['store'];
    }

    private static function silentServer(): array
    {
        $socket = stream_socket_server('tcp://127.0.0.1:0');

        return [$socket, (int) explode(':', stream_socket_get_name($socket, false))[1]];
    }

    private static function callers(mixed $socket): int
    {
        for ($callers = 0, $none = null;; $callers++) {
            $ready = [$socket];
            if (stream_select($ready, $none, $none, 0) === 0) {
                return $callers;
            }
            fclose(stream_socket_accept($socket));
        }
    }
}
