<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Arr;

/** Living beside `queen-mq/php-client`, whose dashboard goes on working from the keys that we write. */
final class OfficialClient
{
    private const PROVIDER = 'Queen\\Laravel\\QueenServiceProvider';

    public function __construct(
        private readonly Application $app,
        private readonly Repository $config,
    ) {}

    public function isInstalled(): bool
    {
        return $this->app->getProviders(self::PROVIDER) !== [];
    }

    public function hasDashboard(): bool
    {
        return $this->isInstalled() && filter_var($this->config->get('queen.dashboard.enabled'), FILTER_VALIDATE_BOOL);
    }

    /**
     * Both dashboards ask one Gate, which may admit guests because this middleware has already turned strangers away.
     *
     * @return list<string>
     */
    public function dashboardMiddleware(): array
    {
        return array_values(array_filter(Arr::wrap($this->config->get('queen.dashboard.middleware')), is_string(...)));
    }

    /** Whether its dashboard would be open in `local`. There, unlike here, a Gate that is defined always decides. */
    public function allowsLocal(bool $isGateDefined): bool
    {
        return (
            $this->config->get('queen.dashboard.allow_local', true) === true
            && !($isGateDefined && $this->hasDashboard())
        );
    }

    /**
     * Turns off what would otherwise be done twice.
     * `config:cache` saves these switches as they then stand, so they are never read back.
     */
    public function takeOver(): void
    {
        if ($this->isInstalled()) {
            $this->config->set([
                'queen.job_metrics.enabled' => false,
                'queen.tags.enabled' => false,
                'queen.metrics.enabled' => false,
            ]);
        }
    }
}
