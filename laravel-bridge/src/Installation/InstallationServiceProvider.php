<?php

declare(strict_types=1);

namespace QueenMonitor\Installation;

use Illuminate\Support\ServiceProvider;

/** @internal */
final class InstallationServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if ($this->app->runningInConsole()) {
            $this->commands([InstallCommand::class]);
        }
    }
}
