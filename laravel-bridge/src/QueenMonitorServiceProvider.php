<?php

declare(strict_types=1);

namespace QueenMonitor;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Native\Channel;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Store\BoundedStore;
use QueenMonitor\Settings\OfficialClient;
use QueenMonitor\Settings\Release;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\SpoolFolder;
use QueenMonitor\Settings\StorageOwner;
use QueenMonitor\Version\ExtensionVersion;

/** The package's one entry point. The folders beside it are layers, in the order that `LayersTest` holds. */
final class QueenMonitorServiceProvider extends ServiceProvider
{
    private const CONFIG = __DIR__ . '/../config/queen-monitor.php';

    private const PROVIDERS = [
        Recording\RecordingServiceProvider::class,
        Console\ConsoleServiceProvider::class,
        Http\Metrics\MetricsServiceProvider::class,
        Http\Dashboard\DashboardServiceProvider::class,
    ];

    public function register(): void
    {
        // Recursive, so that a config file published by an earlier release still gets newer variables.
        $this->replaceConfigRecursivelyFrom(self::CONFIG, 'queen-monitor');
        Release::keepForgeCommit($this->app->make(Repository::class));

        $this->app->singleton(
            Settings::class,
            static fn(Application $app): Settings => new Settings(
                $app->make(Repository::class),
                $app->runningUnitTests(),
            ),
        );
        $this->app->singleton(SpoolFolder::class);
        $this->app->singleton(StorageOwner::class);
        $this->app->singleton(Release::class);
        $this->app->singleton(Extension::class);
        $this->app->singleton(FaultLog::class);
        $this->app->bind(Channel::class, BoundedStore::class);
        $this->app->scoped(Deadline::class);
        $this->app->scoped(BoundedRedis::class);
        $this->app->scoped(BoundedDatabase::class);

        // After the official client has merged its config, and before it boots. Without our extension, that
        // client is left to go on counting.
        $this->app->booting(function (): void {
            if (ExtensionVersion::fits()) {
                $this->app->make(OfficialClient::class)->takeOver();
            }
        });

        $this->app->booted(fn() => $this->app->make(SpoolFolder::class));

        foreach (self::PROVIDERS as $provider) {
            $this->app->register($provider);
        }
    }

    public function boot(): void
    {
        $this->loadViewsFrom(__DIR__ . '/../resources/views', 'queen-monitor');
        $this->publishes([self::CONFIG => $this->app->configPath('queen-monitor.php')], 'queen-monitor-config');
    }
}
