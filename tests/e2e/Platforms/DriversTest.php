<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

#[Group('release')]
final class DriversTest extends PlatformTestCase
{
    private const STORE_IN_THE_DATABASE = ['QUEEN_MONITOR_STORE' => 'database'];

    public function testPostgresqlAsQueueStoreAndHistory(): void
    {
        $app = $this->app(['DB_CONNECTION' => 'pgsql', ...Services::postgresEnv(), ...self::STORE_IN_THE_DATABASE]);
        $app->env(['QUEEN_MONITOR_DATABASE_CONNECTION' => 'pgsql'])->artisan('migrate', '--force')->succeeded();

        $this->assertMonitors($app);
    }

    public function testMysqlAsQueueStoreAndHistory(): void
    {
        [$folder, $port] = [Testbed::folder(), Testbed::freePort()];
        $user = posix_getpwuid(posix_geteuid())['name'];
        $mysqld = [
            Testbed::part('drivers', 'mysql/bin/mysqld'),
            '--no-defaults',
            "--datadir={$folder}/data",
            "--user={$user}",
        ];
        Process::run([...$mysqld, '--initialize-insecure'])->succeeded();
        file_put_contents(
            "{$folder}/init.sql",
            "create database shop;\ncreate user app identified by 's3cret';\ngrant all on shop.* to app;\n",
        );
        $server = new Process([
            ...$mysqld,
            '--bind-address=127.0.0.1',
            "--port={$port}",
            "--socket={$folder}/socket",
            '--mysqlx=off',
            "--init-file={$folder}/init.sql",
        ]);
        $this->eventually(static fn() => str_contains($server->errors(), 'ready for connections'));
        $app = $this->app([
            'DB_CONNECTION' => 'mysql',
            'DB_PORT' => $port,
            'DB_DATABASE' => 'shop',
            'DB_USERNAME' => 'app',
            'DB_PASSWORD' => 's3cret',
            'QUEEN_MONITOR_DATABASE_CONNECTION' => 'mysql',
            ...self::STORE_IN_THE_DATABASE,
        ])->withMoreClients();
        $app->artisan('migrate', '--force')->succeeded();

        $this->assertMonitors($app);
    }

    public function testBeanstalkd(): void
    {
        $app = $this->onBeanstalkd();
        $this->assertMonitors($app);

        $app->configure('queen-monitor', ['waits' => ['beanstalkd:never-used' => 60]]);
        $tube = array_column($app->json('queen:queues')['queues'], null, 'queue')['never-used'];
        $this->assertSame([null, 0, 0, 0], [$tube['error'], $tube['pending'], $tube['delayed'], $tube['running']]);
    }

    private function onBeanstalkd(): App
    {
        $port = Testbed::freePort();
        $server = new Process([
            Testbed::part('drivers', 'beanstalkd/usr/bin/beanstalkd'),
            '-V',
            '-l',
            '127.0.0.1',
            '-p',
            $port,
        ]);
        $this->eventually(static fn() => str_contains($server->text(), 'bind'));
        $app = $this->app(['QUEUE_CONNECTION' => 'beanstalkd']);
        $client = Testbed::part('drivers', 'pheanstalk/usr/share/php');
        $app->write('bootstrap/framework.php', $app->read('bootstrap/framework.php') . <<<PHP
            spl_autoload_register(fn (\$class) => is_file(\$file = '{$client}/' . strtr(\$class, '\\\\', '/') . '.php') && require \$file);
            PHP);

        return $app->configure('queue', [
            'connections' => [
                'beanstalkd' => [
                    'driver' => 'beanstalkd',
                    'host' => '127.0.0.1',
                    'port' => $port,
                    'queue' => 'default',
                ],
            ],
        ]);
    }
}
