<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\ServiceProvider;
use QueenMonitor\Alerts\Events\LongWaitDetected;

final class AlertsServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if (!$this->app->runningInConsole()) {
            return;
        }

        // In workers too, where a queued listener is handed the event.
        LongWaitDetected::standInForOfficialEvent();

        // Of two commands with one name the later wins, and the official client registers its own at boot.
        $this->app->booted(fn() => $this->commands([CheckWaitsCommand::class]));
    }
}
