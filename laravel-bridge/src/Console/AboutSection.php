<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Native\Extension;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Settings\ApplicationName;
use QueenMonitor\Settings\DashboardPath;
use QueenMonitor\Settings\Release;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;

/** What `php artisan about` shows: settings only, so that it never waits for a store. */
final readonly class AboutSection
{
    public function __construct(
        private Extension $extension,
        private Settings $settings,
        private StoreChoice $store,
        private Routes $routes,
        private Release $release,
        private DashboardPath $dashboard,
        private ApplicationName $application,
    ) {}

    /** @return array<string, string> */
    public function __invoke(): array
    {
        $switch = fn(string $key): string => $this->settings->bool($key) ? 'on' : 'off';
        $page = fn(string $key, ?string $path): string => $this->settings->bool("{$key}.enabled")
            ? '/' . ltrim((string) $path, '/')
            : 'off';

        return array_map(Mask::text(...), [
            'Extension' => $this->extension->problem() === null
                ? (string) $this->extension->version()
                : 'unusable: run queen:doctor',
            'Numbers of' => $this->application->inWords(),
            'Store' => $this->store->driver(),
            'History' => $this->store->historyInWords(),
            'Release' => $this->release->name ?? 'unknown',
            'Counting' => $switch('counting'),
            'Tags' => $switch('tags.enabled'),
            'Dashboard' => $page('dashboard', $this->dashboard->get()),
            'Metrics' => $page('metrics', $this->settings->string('metrics.path')),
            'Alert routes' => implode(', ', $this->routes->names()),
            'Job log' => $this->settings->string('log_channel') ?? 'off',
        ]);
    }
}
