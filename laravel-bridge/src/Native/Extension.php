<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Settings\InvalidSetting;

/** Whether the native extension can be used, and handing it the application's settings. */
final class Extension
{
    /** The `QUEEN_MONITOR_INTERFACE` whose answers this package reads. */
    public const INTERFACE = 3;

    /** The oldest that has all that counting calls. */
    private const OLDEST_THAT_COUNTS = 1;

    public function __construct(
        private readonly Application $app,
    ) {}

    public function version(): ?string
    {
        $version = phpversion('queen_monitor');

        return $version === false ? null : $version;
    }

    /** Why nothing can be counted or tagged. */
    public function problem(): ?string
    {
        if (!defined('QUEEN_MONITOR_INTERFACE')) {
            return (
                'The queen_monitor PHP extension is not loaded, so nothing is monitored. Run php artisan queen:install, '
                . 'or if it is installed add "extension=queen_monitor" to php.ini, and restart the workers.'
            );
        }

        return (int) constant('QUEEN_MONITOR_INTERFACE') >= self::OLDEST_THAT_COUNTS
            ? null
            : 'The queen_monitor PHP extension is an older version than the queen-monitor/laravel package needs, so '
            . 'nothing is monitored. Install the extension of the same release, and restart the workers.';
    }

    /** Why no report can be read. An older extension goes on counting, and an upgraded host can read its figures. */
    public function readingProblem(): ?string
    {
        $problem = $this->problem();
        if ($problem !== null || (int) constant('QUEEN_MONITOR_INTERFACE') >= self::INTERFACE) {
            return $problem;
        }

        return (
            'The queen_monitor PHP extension is an older version than the queen-monitor/laravel package. Jobs are '
            . 'still counted, but this host cannot tag them, show reports or send alerts. Upgrade the extension to '
            . 'the same release, then restart the workers and PHP-FPM.'
        );
    }

    /**
     * Opens nothing: the extension only keeps the settings until they are needed.
     *
     * @throws Unavailable
     */
    public function configure(): void
    {
        $problem = $this->problem();
        if ($problem !== null) {
            throw new Unavailable('extension', $problem);
        }
        try {
            $refusal = \queen_monitor_configure(self::json($this->app->make(NativeSettings::class)->all()));
        } catch (InvalidSetting $invalid) {
            $refusal = $invalid->getMessage();
        }
        if ($refusal !== null) {
            throw new Unavailable('settings', $refusal);
        }
    }

    /**
     * As `configure()`, but a store setting that cannot be used stops no recording. Gives what is wrong with it.
     *
     * @throws Unavailable
     */
    public function configureWorker(): ?string
    {
        try {
            $this->configure();

            return null;
        } catch (Unavailable $fault) {
            if ($fault->kind !== 'settings') {
                throw $fault;
            }
            $settings = $this->app->make(NativeSettings::class)->despiteInvalidSettings();

            return \queen_monitor_configure(self::json($settings)) === null ? $fault->getMessage() : throw $fault;
        }
    }

    /** @param array<string, mixed> $value */
    public static function json(array $value): string
    {
        return json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    }
}
