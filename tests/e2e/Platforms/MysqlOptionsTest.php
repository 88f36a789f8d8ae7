<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use Tests\Fleet\OwnServices;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** Each account can log in one way only, so the store works only if it connects as PDO does. */
#[Group('release')]
final class MysqlOptionsTest extends PlatformTestCase
{
    private OwnServices $services;

    protected function tearDown(): void
    {
        parent::tearDown();
        $this->services->run('stop');
    }

    public function testLocalhostIsTheSocketAndAnyCaFileTurnsOnUncheckedTls(): void
    {
        $this->services = new OwnServices();
        mkdir($folder = $this->services->folder);
        Process::run(
            explode(' ', 'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db -keyout key -out crt'),
            $keys = Testbed::folder(),
        )->succeeded();
        file_put_contents("{$folder}/mariadb.cnf", "[mysqld]\nssl_cert={$keys}/crt\nssl_key={$keys}/key\n");
        $port = $this->services->run('start', 'mariadb')['MARIADB_PORT'];
        Services::sql(
            "mariadb://root@127.0.0.1:{$port}/test",
            "
            grant all on test.* to local@localhost identified by 's3cret';
            grant all on test.* to remote@'127.0.0.1' identified by 's3cret' require ssl",
        );
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'database', 'QUEEN_MONITOR_DATABASE_CONNECTION' => 'own']);
        $app->withMoreClients()->phpOptions = ['-d', "pdo_mysql.default_socket={$folder}/mariadb/socket"];
        $unchecked = static fn(string $ca): string => "'host' => '127.0.0.1', 'username' => 'remote',
            'options' => [PDO::MYSQL_ATTR_SSL_CA => {$ca}, PDO::MYSQL_ATTR_SSL_VERIFY_SERVER_CERT => false]";
        $ways = [
            "'host' => 'localhost', 'username' => 'local'",
            ...array_map($unchecked, ['true', "''", "'/missing.pem'"]),
        ];
        $usual = $app->read('config/database.php');

        foreach ($ways as $done => $way) {
            $app->write('config/database.php', str_replace(
                "'connections' => [",
                "'connections' => ['own' => [
                'driver' => 'mysql', 'port' => {$port}, 'database' => 'test', 'password' => 's3cret', {$way}],",
                $usual,
            ));
            $this->assertSame(
                1,
                $app->run('App\History\Order::dispatch(); return DB::connection("own")->scalar("select 1")'),
            );
            $app->work()->succeeded();
            $this->assertOutcomes($app, ['processed' => $done + 1]);
            $this->assertCount($done + 1, $app->json('queen:history')['attempts']);
        }
    }
}
