<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\CachesRoutes;
use Illuminate\Routing\Router;
use Illuminate\Support\Arr;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Dashboard\Http\Authorize;
use QueenMonitor\Dashboard\Http\SecurityHeaders;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\OfficialClient;
use QueenMonitor\Settings\Settings;
use Throwable;

final class DashboardServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if ($this->app instanceof CachesRoutes && $this->app->routesAreCached()) {
            return;
        }

        try {
            $this->addRoutes($this->app->make(Settings::class));
        } catch (Throwable $fault) {
            $this->app->make(FaultLog::class)->report($fault);
        }
    }

    private function addRoutes(Settings $settings): void
    {
        if (!$settings->bool('dashboard.enabled')) {
            return;
        }

        // Tags need the session and the CSRF check of `web`, whatever else the application lists.
        $middleware = [
            ...$this->app->make(OfficialClient::class)->dashboardMiddleware(),
            ...array_filter(Arr::wrap($settings->raw('dashboard.middleware')), is_string(...)),
        ];

        $this->app->make(Router::class)->group([
            'as' => 'queen-monitor.dashboard.',
            'domain' => $settings->string('dashboard.domain'),
            'prefix' => $this->path($settings),
            'middleware' => array_unique(['web', ...$middleware, Authorize::class, SecurityHeaders::class]),
        ], __DIR__ . '/../../routes/dashboard.php');
    }

    private function path(Settings $settings): string
    {
        $path = trim($settings->string('dashboard.path') ?? 'queen', '/');
        $official = trim((string) $this->app->make(Repository::class)->get('queen.dashboard.path', 'queen'), '/');

        // Both packages read QUEEN_DASHBOARD_PATH, so a changed path can collide just as the default does.
        $isTaken = $path === $official && $this->app->make(OfficialClient::class)->hasDashboard();

        return $isTaken ? "{$path}/monitor" : $path;
    }
}
