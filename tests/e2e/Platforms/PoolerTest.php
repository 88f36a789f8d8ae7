<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** A real PgBouncer in transaction mode, which is the only way to PostgreSQL that the application has. */
#[Group('release')]
final class PoolerTest extends PlatformTestCase
{
    private int $port;

    private string $direct;

    public function testQueueStoreAndHistoryWhileEachTransactionGetsAnotherServerConnection(): void
    {
        $app = $this->behindAPooler(connections: 3, options: []);
        $sleep = fn(): Process => new Process($this->psql('select pg_sleep(1)'));
        array_map(static fn(Process $client) => $client->wait()->succeeded(), [$sleep(), $sleep(), $sleep()]);

        $this->assertMonitors($app);
        $this->assertSame(['5'], Services::sql($this->direct, 'select count(*) from queen_monitor_attempts'));
        $app->env(['DB_PASSWORD' => 'mistyped']);
        $this->assertStringContainsString('refused the credentials', $app->artisan('queen:jobs')->text());
        $app->env(['DB_PASSWORD' => 's3cret', 'VIA' => 'missing']);
        $this->assertStringContainsString('does not exist', $app->artisan('queen:jobs')->text());
    }

    public function testOurReadsLeaveNothingOnTheOneServerConnection(): void
    {
        $app = $this->behindAPooler(connections: 1, options: [
            'search_path' => 'shop',
            'timezone' => 'Asia/Tokyo',
            'isolation_level' => 'repeatable read',
            'synchronous_commit' => 'off',
        ]);
        $app->run('App\History\Order::dispatch()');
        $app->work()->succeeded();
        $app->run('App\History\Order::dispatch()');
        $session = fn(): string => Process::run($this->psql(
            "select pg_backend_pid(), (select count(*) from pg_prepared_statements),
            (select count(*) from pg_locks where locktype = 'advisory'),
            string_agg(name || '=' || setting, ' ' order by name) from pg_settings",
        ))->succeeded()->output();
        Process::run($this->psql('discard all'))->succeeded();
        $before = $session();

        $this->assertQueueHolds($app, pending: 1, delayed: 0);
        $this->assertOutcomes($app, ['processed' => 1]);
        $this->assertCount(1, $app->json('queen:history')['attempts']);
        foreach (['queen:backlog', 'queen:locks', 'queen:check'] as $command) {
            $app->artisan($command)->succeeded();
        }
        $this->assertSame($before, $session());

        // A query that fails must give the pool's one connection back, although its process lives on.
        $this->assertSame(1, $app->run(
            '
            $database = app(QueenMonitor\Servers\BoundedDatabase::class);
            try { $database->use(null, fn ($own) => $own->select("select 1 / 0")); } catch (Throwable $kept) {}
            return $database->use(null, fn ($own) => $own->table("jobs")->count());',
        ));
    }

    private function behindAPooler(int $connections, array $options): App
    {
        ['DB_PORT' => $port, 'DB_DATABASE' => $name] = Services::postgresEnv();
        [$this->port, $this->direct] = [Testbed::freePort(), "pgsql://postgres@127.0.0.1:{$port}/{$name}"];
        Services::sql($this->direct, 'create schema shop');
        $folder = Testbed::folder();
        file_put_contents("{$folder}/users", '"postgres" "s3cret"' . "\n");
        file_put_contents("{$folder}/pgbouncer.ini", <<<INI
            [databases]
            pooled = host=127.0.0.1 port={$port} dbname={$name}
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {$this->port}
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = {$folder}/users
            pool_mode = transaction
            default_pool_size = {$connections}
            server_round_robin = 1
            INI);
        $program = Testbed::part('pooler', 'pgbouncer/usr/sbin/pgbouncer');
        $pooler = new Process([
            $program,
            ...(posix_geteuid() === 0 ? ['--user=nobody'] : []),
            'pgbouncer.ini',
        ], $folder);
        $this->eventually(static fn() => str_contains($pooler->errors(), 'process up'));

        // Nothing listens on `port`. The application emulates its prepared statements, as it must here.
        $connection = var_export([
            'driver' => 'pgsql',
            'host' => '127.0.0.1',
            'port' => Testbed::freePort(),
            'database' => $name,
            'username' => 'postgres',
            'connect_via_port' => $this->port,
            'options' => [\PDO::ATTR_EMULATE_PREPARES => true],
            ...$options,
        ], true);
        $app = $this->app(['DB_CONNECTION' => 'pgsql', 'DB_PASSWORD' => 's3cret', 'QUEEN_MONITOR_STORE' => 'database']);
        $app->write('config/database.php', "<?php return ['connections' => ['pgsql' => {$connection}
            + ['password' => env('DB_PASSWORD'), 'connect_via_database' => env('VIA', 'pooled')]]];");
        $app->artisan('migrate', '--force')->succeeded();

        return $app;
    }

    private function psql(string $statement): array
    {
        return ['psql', '-XAt', '-c', $statement, "postgresql://postgres:s3cret@127.0.0.1:{$this->port}/pooled"];
    }
}
