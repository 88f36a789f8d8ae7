<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Config\Repository as Config;
use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;

/** Whether `php artisan down` is in force, during which workers take no jobs. */
final readonly class MaintenanceMode
{
    private const CACHE_KEY = 'illuminate:foundation:down';

    public function __construct(
        private Application $app,
        private Config $config,
        private BoundedCache $cache,
    ) {}

    /** @throws Unanswered */
    public function isOn(): bool
    {
        // Laravel's cache driver would wait for a silent server.
        return $this->config->get('app.maintenance.driver') === 'cache'
            ? $this->cache->use(
                static fn(Repository $cache): bool => $cache->has(self::CACHE_KEY),
                Settings::typed($this->config->get('app.maintenance.store')) ?: null,
            )
            : $this->app->isDownForMaintenance();
    }
}
