<?php

declare(strict_types=1);

namespace QueenMonitor\Metrics;

use Illuminate\Contracts\Foundation\CachesRoutes;
use Illuminate\Foundation\Http\Middleware\PreventRequestsDuringMaintenance;
use Illuminate\Routing\Router;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Settings\Settings;

final class MetricsServiceProvider extends ServiceProvider
{
    private const USUAL_PATH = 'queen/metrics';

    public function boot(Settings $settings, Router $router): void
    {
        $path = trim((string) $settings->string('metrics.path'), '/ ');
        $path = $path === '' ? self::USUAL_PATH : $path;

        // Also while off, when it answers 404: routes are often cached in a build that lacks the production settings.
        if (!($this->app instanceof CachesRoutes && $this->app->routesAreCached())) {
            $router->get($path, MetricsController::class)->name('queen.metrics');
        }
        // Workers pause during maintenance, which is just when a backlog builds.
        if ($settings->bool('metrics.enabled')) {
            PreventRequestsDuringMaintenance::except($path);
        }
    }
}
