<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

/** Whether the native extension can be used. */
final class Extension
{
    /** The `QUEEN_MONITOR_INTERFACE` whose answers this package reads. */
    public const INTERFACE = 3;

    /** The oldest that has all that counting calls. */
    private const OLDEST_THAT_COUNTS = 1;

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

    /** @param array<string, mixed> $value */
    public static function json(array $value): string
    {
        return json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    }
}
