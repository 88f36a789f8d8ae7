<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Illuminate\Support\ServiceProvider;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Deadline;

final class QueuesServiceProvider extends ServiceProvider
{
    public function register(): void
    {
        $this->app->scoped(Deadline::class);
        $this->app->scoped(BoundedRedis::class);
        $this->app->scoped(BoundedDatabase::class);
    }

    public function boot(): void
    {
        $this->commands([QueuesCommand::class, WorkersCommand::class]);
    }
}
