<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Contracts\Foundation\CachesRoutes;
use Illuminate\Foundation\Http\Middleware\PreventRequestsDuringMaintenance;
use Illuminate\Routing\Router;
use Illuminate\Support\Arr;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Http\Middleware\Authorize;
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
    /** Listed, because a wildcard could take in routes of the application's. */
    private const OPEN_IN_MAINTENANCE = [
        '',
        'jobs',
        'jobs/class',
        'history',
        'history/job',
        'tags',
        'tags/remove',
        'failures',
        'failures/job',
        'failed',
        'failed/confirm',
        'failed/arguments',
        'failed/retry',
        'failed/discard',
        'locks',
        'locks/release',
        'queue',
        'queue/pause',
        'queue/resume',
        'batches',
        'batches/batch',
        'batches/cancel',
        'actions',
        'actions/action',
        'actions/stop',
        'workers',
        'workers/restart',
        'health',
        'alerts',
        'alerts/acknowledge',
        'alerts/close',
        'alerts/silence',
        'alerts/unsilence',
        'assets/icon',
        'assets/script',
        'assets/style',
    ];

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
        ], __DIR__ . '/../../../routes/dashboard.php');
    }

    /** Workers rest during maintenance, which is just when a backlog builds. The Gate applies as ever. */
    private function openInMaintenance(Settings $settings): void
    {
        [$prefix, $domain, $patterns] = [
            $this->app->make(DashboardPath::class)->get(),
            $settings->string('dashboard.domain'),
            [],
        ];
        foreach (self::OPEN_IN_MAINTENANCE as $page) {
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
