<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Console\Application as Artisan;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Alerts\Commands\AlertsCommand;
use QueenMonitor\Alerts\Commands\CheckCommand;
use QueenMonitor\Alerts\Commands\DeliverCommand;
use QueenMonitor\Alerts\Commands\SilenceCommand;
use QueenMonitor\Alerts\Commands\StatusCommand;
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
        $this->app->booted(static fn() => Artisan::starting(static function (Artisan $artisan): void {
            $artisan->resolveCommands([new CheckCommand('queen:check'), new CheckCommand('queen:check-waits')]);
        }));
        $this->commands([StatusCommand::class, AlertsCommand::class, SilenceCommand::class, DeliverCommand::class]);
    }
}
