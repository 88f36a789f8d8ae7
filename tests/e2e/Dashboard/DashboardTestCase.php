<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Metrics\Scrape;
use Tests\Support\App;
use Tests\Support\TestCase;

abstract class DashboardTestCase extends TestCase
{
    protected const TOKEN = ['Authorization: Bearer ' . Scrape::BEARER];

    protected const PAGES = [
        '',
        '/alerts',
        '/jobs',
        '/jobs/class?name=A',
        '/top',
        '/queues/moment?at=now',
        '/tags',
        '/failures',
        '/failures/job?id=1',
        '/history',
        '/history/job?id=1',
        '/failed',
        '/locks',
        '/queue?name=database:default',
        '/batches',
        '/actions',
        '/workers',
        '/health',
    ];

    protected static function ship(App $app): void
    {
        $app->run('App\Dashboard\Ship::dispatch()');
        $app->work()->succeeded();
    }

    /** A job that has waited for ten minutes on each of these queues. */
    protected static function backUp(App $app, string ...$queues): void
    {
        $names = var_export($queues, true);
        $app->run(<<<PHP
            DB::transaction(fn () => array_map(fn (\$queue) => Queue::pushOn(\$queue, new App\\Dashboard\\Ship), {$names}));
            DB::table('jobs')->update(['available_at' => time() - 600])
            PHP);
    }
}
