<?php

declare(strict_types=1);

namespace QueenMonitor\Locks;

use Illuminate\Console\Events\CommandStarting;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Support\ServiceProvider;

final class LocksServiceProvider extends ServiceProvider
{
    public function register(): void
    {
        $this->app->singleton(ClearWatch::class);
    }

    public function boot(Dispatcher $events): void
    {
        $events->listen(CommandStarting::class, function (CommandStarting $event): void {
            if (in_array($event->command, ClearWatch::COMMANDS, true)) {
                $this->app->make(ClearWatch::class)->starting($event);
            }
        });
    }
}
