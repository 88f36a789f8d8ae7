<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Contracts\Foundation\CachesConfiguration;
use Illuminate\Support\Arr;

/** Living beside `queen-mq/php-client`, whose dashboard goes on working from the keys that we write. */
final class OfficialClient
{
    private const PROVIDER = 'Queen\\Laravel\\QueenServiceProvider';

    /** The sections of config/queen.php that we take over, and whether each is on as shipped. */
    private const SWITCHES = ['job_metrics' => true, 'tags' => true, 'metrics' => false];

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
     * Turns off what would otherwise be done twice. A switch that the application has changed is first copied to
     * `queen.as_written`, since `config:cache` saves them all as off.
     */
    public function takeOver(): void
    {
        $isCached = $this->app instanceof CachesConfiguration && $this->app->configurationIsCached();
        foreach ($this->isInstalled() ? self::SWITCHES : [] as $section => $asShipped) {
            $isOn = filter_var($this->config->get("queen.{$section}.enabled", $asShipped), FILTER_VALIDATE_BOOL);
            if (!$isCached && $isOn !== $asShipped) {
                $this->config->set("queen.as_written.{$section}", $isOn);
            }
            $this->config->set("queen.{$section}.enabled", false);
        }
    }
}
