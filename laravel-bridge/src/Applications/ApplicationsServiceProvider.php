<?php

declare(strict_types=1);

namespace QueenMonitor\Applications;

use Illuminate\Support\ServiceProvider;

final class ApplicationsServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if ($this->app->runningInConsole()) {
            $this->commands([ApplicationsCommand::class, TablesCommand::class]);
        }
    }
}
