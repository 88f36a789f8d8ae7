<?php

declare(strict_types=1);

namespace QueenMonitor\Profiles;

use Illuminate\Support\ServiceProvider;

final class ProfilesServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $this->commands([ProfileCommand::class]);
    }
}
