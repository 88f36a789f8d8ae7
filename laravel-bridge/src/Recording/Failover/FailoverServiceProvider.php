<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Failover;

use Illuminate\Container\Container;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Queue\Events\QueueFailedOver;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Settings\Settings;

/** Until a dispatch falls over, no job and no dispatch meets any of this. */
final class FailoverServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $drivers = (array) data_get($this->app->make(Repository::class)->get('queue.connections'), '*.driver');
        if (!in_array('failover', $drivers, true) || !$this->app->make(Settings::class)->bool('counting')) {
            return;
        }
        $listener = null;
        $listen = function () use (&$listener): FailoverListener {
            return $listener ??= $this->app->make(FailoverListener::class);
        };
        $this->app->make(Dispatcher::class)->listen(QueueFailedOver::class, static fn(QueueFailedOver $event) => $listen()->failedOver(
            $event,
        ));
        if (FailoverListener::isBackgroundProcess()) {
            $listen()->watch();
        }
        // Under Octane each request has a container of its own.
        $this->app->terminating(static fn() => Container::getInstance()->make(FailoverRecords::class)->sendIfOwed());
    }
}
