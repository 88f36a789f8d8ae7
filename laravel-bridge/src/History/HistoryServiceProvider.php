<?php

declare(strict_types=1);

namespace QueenMonitor\History;

use Illuminate\Support\ServiceProvider;

final class HistoryServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $this->commands([HistoryCommand::class]);
    }
}
