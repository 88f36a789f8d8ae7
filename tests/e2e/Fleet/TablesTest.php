<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\App;
use Tests\Support\Services;

final class TablesTest extends FleetTestCase
{
    #[DataProviderExternal(Services::class, 'databases')]
    public function testUsersWhoMayNotCreateTablesWorkWithThoseThatWerePrinted(string $server): void
    {
        $env = Services::storeEnv($server);
        // MariaDB lets anyone do anything in a database whose name begins with "test".
        Services::sql($env['SHARED_DB_URL'], 'create database ' . ($user = 'shop_' . bin2hex(random_bytes(6))));
        $admin = dirname($env['SHARED_DB_URL']) . "/{$user}";
        $rights = 'select, insert, update, delete';
        Services::sql(
            $admin,
            $server === 'postgres'
                ? "create user {$user}; alter default privileges grant {$rights} on tables to {$user}"
                : "create user {$user}; grant {$rights} on {$user}.* to {$user}",
        );
        $env['SHARED_DB_URL'] = preg_replace('~//\w+@~', "//{$user}@", $admin);
        $print = static fn(App $app): string => "\n" . $app->artisan('queen:tables')->succeeded()->output();

        $this->runJobs(2, $shop = $this->app($env));
        $this->assertStringContainsString('php artisan queen:tables', $this->report($shop)['error']);
        Services::sql($admin, $print($shop));
        // As a schema dump leaves them.
        Services::sql($admin, 'delete from queen_monitor_state');
        $this->assertProcessed(2, $shop);
        $this->assertCount(2, $shop->json('queen:history')['attempts']);

        $this->runJobs(3, $blog = $this->app([...$env, 'APP_NAME' => 'Blog']));
        $this->assertProcessed(3, $blog);
        $this->assertStringContainsString('queen:tables', $blog->artisan('queen:history')->text());
        Services::sql($admin, $print($blog));
        $this->assertCount(3, $blog->json('queen:history')['attempts']);
    }
}
