<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Contracts\Foundation\CachesRoutes;
use Illuminate\Foundation\Http\Middleware\PreventRequestsDuringMaintenance;
use Illuminate\Http\Request;
use Illuminate\Routing\Router;
use Illuminate\Support\Arr;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Http\Middleware\Authorize;
use QueenMonitor\Http\Middleware\AuthorizeChanges;
use QueenMonitor\Http\Middleware\BackgroundRequests;
use QueenMonitor\Http\Middleware\JsonErrors;
use QueenMonitor\Http\Middleware\SecurityHeaders;
use QueenMonitor\Http\Middleware\SessionOutage;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\DashboardPath;
use QueenMonitor\Settings\OfficialClient;
use QueenMonitor\Settings\Settings;
use Throwable;

final class DashboardServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        try {
            $settings = $this->app->make(Settings::class);
            if (!$settings->bool('dashboard.enabled')) {
                return;
            }
            if (!($this->app instanceof CachesRoutes && $this->app->routesAreCached())) {
                $this->addRoutes($settings);
            }
            $this->openInMaintenance($settings);
        } catch (Throwable $fault) {
            $this->app->make(FaultLog::class)->report($fault);
        }
    }

    private function addRoutes(Settings $settings): void
    {
        // Changes need the session and the CSRF check of `web`, whatever else the application lists.
        $middleware = [
            ...$this->app->make(OfficialClient::class)->dashboardMiddleware(),
            ...array_filter(Arr::wrap($settings->raw('dashboard.middleware')), is_string(...)),
        ];

        $this->app->make(Router::class)->group([
            'as' => 'queen-monitor.dashboard.',
            'domain' => $settings->string('dashboard.domain'),
            'prefix' => $this->app->make(DashboardPath::class)->get(),
            'middleware' => array_unique([
                JsonErrors::class,
                SessionOutage::class,
                BackgroundRequests::class,
                'web',
                ...$middleware,
                Authorize::class,
                SecurityHeaders::class,
            ]),
        ], static function (Router $router): void {
            foreach (PageList::routes() as $name => [$route, $action]) {
                $router
                    ->match($route instanceof Page ? ['GET', 'HEAD'] : ['POST'], $route->path, $action)
                    ->name($name)
                    ->middleware($route->needsManageGate ? [AuthorizeChanges::class] : []);
            }
            $router->get('assets/{name}', Assets::class)->name('asset');
        });
    }

    /** Workers rest during maintenance, which is just when a backlog builds. The Gate applies as ever. */
    private function openInMaintenance(Settings $settings): void
    {
        $prefix = $this->app->make(DashboardPath::class)->get();
        // Listing the pages loads their classes, which the application's own requests should not pay for.
        if (
            !$this->app->runningInConsole()
            && !str_starts_with($this->app->make(Request::class)->decodedPath(), $prefix)
        ) {
            return;
        }
        [$domain, $patterns] = [$settings->string('dashboard.domain'), []];
        // Each by name, because a wildcard could take in routes of the application's.
        $paths = array_map(static fn(array $route): string => $route[0]->path, array_values(PageList::routes()));
        foreach ([...$paths, ...Assets::paths()] as $page) {
            $path = trim("{$prefix}/{$page}", '/');
            if ($domain === null) {
                $patterns[] = $path === '' ? '/' : $path;
                continue;
            }
            foreach (["http://{$domain}/{$path}", "https://{$domain}/{$path}"] as $url) {
                array_push($patterns, $url, "{$url}?*");
            }
        }
        PreventRequestsDuringMaintenance::except($patterns);
    }
}
