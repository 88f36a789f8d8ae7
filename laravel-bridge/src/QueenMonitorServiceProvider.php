<?php

declare(strict_types=1);

namespace QueenMonitor;

use Illuminate\Console\Events\CommandStarting;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\OfficialClient;
use QueenMonitor\Settings\Release;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\SpoolFolder;
use QueenMonitor\Settings\StorageOwner;

/** The package's one entry point. Each feature is a folder with a provider of its own. */
final class QueenMonitorServiceProvider extends ServiceProvider
{
    private const CONFIG = __DIR__ . '/../config/queen-monitor.php';

    private const FEATURES = [
        Counting\CountingServiceProvider::class,
        Failover\FailoverServiceProvider::class,
        Tags\TagsServiceProvider::class,
        Queues\QueuesServiceProvider::class,
        Metrics\MetricsServiceProvider::class,
        Failures\FailuresServiceProvider::class,
        History\HistoryServiceProvider::class,
        Profiles\ProfilesServiceProvider::class,
        Alerts\AlertsServiceProvider::class,
        Actions\ActionsServiceProvider::class,
        Applications\ApplicationsServiceProvider::class,
        Locks\LocksServiceProvider::class,
        Doctor\DoctorServiceProvider::class,
        Dashboard\DashboardServiceProvider::class,
        Installation\InstallationServiceProvider::class,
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

        // After the official client has merged its config, and before it boots. Without our extension, that
        // client is left to go on counting.
        $this->app->booting(function (): void {
            if ($this->app->make(Extension::class)->problem() === null) {
                $this->app->make(OfficialClient::class)->takeOver();
            }
        });

        $this->app->booted(fn() => $this->app->make(SpoolFolder::class));

        foreach (self::FEATURES as $feature) {
            $this->app->register($feature);
        }
    }

    public function boot(): void
    {
        $this->loadViewsFrom(__DIR__ . '/../resources/views', 'queen-monitor');
        $this->publishes([self::CONFIG => $this->app->configPath('queen-monitor.php')], 'queen-monitor-config');

        $this->app->make(Dispatcher::class)->listen(CommandStarting::class, function (CommandStarting $event): void {
            $owner = str_starts_with((string) $event->command, 'queen:') ? $this->app->make(StorageOwner::class) : null;
            if ($owner?->watch() === true) {
                register_shutdown_function($owner->handOverCaches(...));
            }
        });
    }
}
