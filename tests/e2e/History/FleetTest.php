<?php

declare(strict_types=1);

namespace Tests\History;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Dashboard\Visitor;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class FleetTest extends HistoryTestCase
{
    #[DataProviderExternal(Services::class, 'databases')]
    public function testHostsShareCountsAndHistoryInTablesOfOurOwn(string $server): void
    {
        $env = Services::storeEnv($server);
        Services::sql($env['SHARED_DB_URL'], 'create table attempts (id int); insert into attempts values (7)');
        [$one, $two, $web] = array_map(fn($name) => $this->app([
            ...$env,
            'QUEEN_MONITOR_HOSTNAME' => $name,
        ]), ['one', 'two', 'web']);
        $this->runJobs(20, $one, $two);

        $this->assertProcessed(40, $one, $two, $web);
        $this->eventually(function () use ($one, $two, $web): void {
            $hosts = array_last(array_map(static fn($host) => self::found(
                $host,
                'host',
                '--tag=fleet',
            ), [$one, $two, $web]));
            $this->assertEquals(['one' => 20, 'two' => 20], array_count_values($hosts));
        });
        $coverage = $web->json('queen:history')['coverage'];
        $this->assertSame([null, [], []], [$coverage['only_host'], $coverage['gaps'], $coverage['waiting']]);
        $schema = $server === 'postgres' ? "'public'" : 'database()';
        $tables = Services::sql(
            $env['SHARED_DB_URL'],
            "select table_name from information_schema.tables where table_schema = {$schema}",
        );
        $this->assertSame(['attempts'], array_values(preg_grep('/^queen_monitor_/', $tables, PREG_GREP_INVERT)));
        $this->assertSame(['7'], Services::sql($env['SHARED_DB_URL'], 'select id from attempts'));
        $this->assertSame([], $this->logged($one));
    }

    public function testTheDatabaseStoreTakesTheApplicationsOwnConnection(): void
    {
        $app = $this->app([
            ...Services::postgresEnv(),
            'DB_CONNECTION' => 'pgsql',
            'QUEEN_MONITOR_STORE' => 'database',
            ...Services::redisQueueEnv(),
            'CACHE_STORE' => 'file',
        ]);
        $this->runJobs(2, $app);

        $this->assertCount(2, self::found($app, 'job_id'));
        $this->assertSame(2, $app->run('return DB::table("queen_monitor_attempts")->count()'));
        $app->artisan('db:wipe')->succeeded();
        $this->runJobs(1, $app);
        $this->assertCount(1, self::found($app, 'job_id'));
    }

    public function testAFleetWithNoDatabaseIsToldThatSearchCoversOneHost(): void
    {
        $env = Services::storeEnv('redis');
        [$worker, $web] = [$this->app($env), $this->app([...$env, 'QUEEN_MONITOR_HOSTNAME' => 'web'])];
        [$id] = self::found(self::perform($worker, 'Order::dispatch(1, ["logic"])'), 'job_id');

        $this->assertSays(
            $web->artisan('queen:history')->text(),
            'No attempt matches.',
            'Search covers this host alone (web)',
            'QUEEN_MONITOR_DATABASE_CONNECTION',
        );
        $this->assertSays($web->artisan('queen:doctor')->text(), 'Search covers this host alone');
        $this->assertSays(
            (new Visitor($web->serve()))->get("/queen/history/job?id={$id}")->text('#attempts'),
            'No such state',
            'this host alone',
        );
    }

    #[DataProviderExternal(Services::class, 'databases')]
    public function testAHistoryThatIsDownDelaysNoCountAndGetsEachAttemptOnceWhenItReturns(string $server): void
    {
        [$port] = array_values($this->ownServices()->run('start', $server));
        $env = [...Services::storeEnv('redis'), ...Services::historyEnv($server, $port)];
        [$worker, $web] = [$this->app([...$env, 'QUEEN_MONITOR_HOSTNAME' => 'box-1']), $this->app($env)];
        $this->ownServices()->run('stop', $server);
        $this->runJobs(5, $worker);

        $this->assertProcessed(5, $web);
        $this->assertLoggedOnce($worker, 'The history cannot be written', 'The database [shared] cannot be reached');
        $this->assertSays($web->artisan('queen:doctor')->text(), 'The history cannot be read');
        $this->assertSame(503, (new Visitor($web->serve()))->get('/queen/history', Visitor::JSON)->status);

        $this->ownServices()->run('start', $server);
        $this->assertSays($web->artisan('queen:history')->text(), 'Attempts of box-1', 'have not reached the history');
        $worker->start('queue:work');
        $this->eventually(fn() => $this->assertSame([5, []], [
            count(self::found($web, 'job_id')),
            $web->json('queen:history')['coverage']['waiting'],
        ]));
    }

    public function testAHistoryThatHangsHoldsUpNoJobAndNoCount(): void
    {
        $silent = stream_socket_server('tcp://127.0.0.1:' . ($port = Testbed::freePort()));
        $app = $this->app([
            'QUEEN_MONITOR_DATABASE_CONNECTION' => 'shared',
            'SHARED_DB_URL' => "mariadb://app:hunter2x9@127.0.0.1:{$port}/shop",
        ]);
        $this->runJobs(3, $app);

        $this->assertProcessed(3, $app);
        $this->assertSays($app->artisan('queen:history')->text(), 'The database [shared] cannot be reached');
        $this->assertKeptSecret($app, 'hunter2x9');
        fclose($silent);
    }

    public function testAConnectionThatIsNotThereIsNamedAndLosesNothing(): void
    {
        $app = $this->app(['QUEEN_MONITOR_DATABASE_CONNECTION' => 'postgress']);
        $this->runJobs(3, $app);

        $this->assertProcessed(3, $app);
        $this->assertSays($app->artisan('queen:doctor')->text(), '"postgress" is not in config/database.php');
        $this->assertCount(3, self::found($app->env(Services::historyEnv('postgres')), 'job_id'));
    }

    #[DataProviderExternal(Services::class, 'databases')]
    public function testWorkersKilledAtRandomLeaveAsManyRowsAsCounts(string $server): void
    {
        $app = $this->app([...Services::historyEnv($server), ...Services::redisQueueEnv()]);
        $app->run('foreach (range(1, 600) as $n) App\Fleet\Task::dispatch($n % 20 ? "return" : "slow")');
        mt_srand(7);
        for ($round = 0; $round < 8; $round++) {
            $worker = $app->start('queue:work', '--max-jobs=40', '--stop-when-empty', '--sleep=0');
            $this->eventually(static fn() => substr_count($worker->output(), 'DONE') >= ($round % 2 ? 40 : 10));
            usleep(mt_rand(0, 60_000));
            $worker->kill();
        }
        $app->work()->succeeded();

        $ids = self::found($app, 'job_id', '--limit=1000');
        $this->assertSame([$this->report($app)['totals']['attempts'], $ids], [count($ids), array_unique($ids)]);
        $this->assertGreaterThan(590, count($ids));
    }
}
