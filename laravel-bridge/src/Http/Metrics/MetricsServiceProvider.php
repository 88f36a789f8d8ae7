<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Metrics;

use Illuminate\Contracts\Foundation\CachesRoutes;
use Illuminate\Foundation\Http\Middleware\PreventRequestsDuringMaintenance;
use Illuminate\Routing\Router;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Settings\Schema;
use QueenMonitor\Settings\Settings;

final class MetricsServiceProvider extends ServiceProvider
{
    /** By the setting that moves each: its controller and its name. */
    private const ROUTES = [
        'metrics.up_path' => [UpController::class, 'queen.up'],
        'metrics.path' => [MetricsController::class, 'queen.metrics'],
    ];

    public function boot(Settings $settings, Router $router): void
    {
        foreach (self::ROUTES as $setting => [$controller, $name]) {
            $path = trim((string) $settings->string($setting), '/ ');
            $path = $path === '' ? (string) Schema::SETTINGS[$setting][2] : $path;

            // Also while off, when it answers 404: routes are often cached in a build that lacks the production settings.
            if (!($this->app instanceof CachesRoutes && $this->app->routesAreCached())) {
                $router->get($path, $controller)->name($name);
            }
            // Workers pause during maintenance, which is just when a backlog builds.
            if ($settings->bool('metrics.enabled')) {
                PreventRequestsDuringMaintenance::except($path);
            }
        }
    }
}
