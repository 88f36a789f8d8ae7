<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Illuminate\Support\ServiceProvider;

final class QueuesServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $this->commands([QueuesCommand::class, WorkersCommand::class]);
    }
}
