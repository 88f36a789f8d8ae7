<?php

declare(strict_types=1);

namespace App\Providers;

use Illuminate\Cache\RateLimiting\Limit;
use Illuminate\Support\Facades\RateLimiter;
use Illuminate\Support\ServiceProvider;

final class DemoServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        RateLimiter::for('crm', static fn(): Limit => Limit::perSecond(3, decaySeconds: 4));
    }
}
