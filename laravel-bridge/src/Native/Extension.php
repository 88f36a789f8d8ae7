<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Support\Carbon;
use JsonSerializable;
use QueenMonitor\Version\ExtensionVersion;

/** Whether the native extension can be used, and the call that takes a request to it. */
final class Extension
{
    public function version(): ?string
    {
        $version = phpversion('queen_monitor');

        return $version === false ? null : $version;
    }

    /** Why nothing can be counted, tagged or read. */
    public function problem(): ?string
    {
        return $this->fault()?->getMessage();
    }

    /** @throws Unavailable */
    public function require(): void
    {
        $fault = $this->fault();
        if ($fault !== null) {
            throw $fault;
        }
    }

    public function fault(): ?Unavailable
    {
        $loaded = ExtensionVersion::loaded();

        return match (true) {
            ExtensionVersion::fits() => null,
            $loaded === null => new Unavailable(
                'extension',
                'The queen_monitor PHP extension is not loaded, so nothing is monitored.',
                'Run php artisan queen:install, or if it is installed add "extension=queen_monitor" to php.ini, and restart the workers.',
            ),
            $loaded < ExtensionVersion::EXPECTED => new Unavailable(
                'extension',
                'The queen_monitor PHP extension is an older version than the queen-monitor/laravel package needs, so nothing is monitored.',
                'Install the extension of the same release with php artisan queen:install, and restart the workers and PHP-FPM.',
            ),
            default => new Unavailable(
                'extension',
                'The queen-monitor/laravel package is an older version than the queen_monitor PHP extension, so nothing is monitored.',
                'Upgrade the package to the same release, and restart the workers.',
            ),
        };
    }

    /**
     * With no deadline and no refresh, which `Reports` adds. The extension must fit, and have its settings.
     *
     * @param Request<mixed> $request
     * @throws Unavailable
     */
    public static function send(Request $request): string
    {
        $now = Carbon::now()->getTimestamp();
        $zone = ['name' => date_default_timezone_get(), 'offset' => (int) date('Z', $now)];
        $answer = \queen_monitor_ask(self::json([
            'ask' => $request->name(),
            'now' => $now,
            'zone' => $zone,
            ...$request->jsonSerialize(),
        ]));

        return match ($answer[0] ?? null) {
            'ok' => $answer[1],
            null => throw new Unavailable('unavailable', (string) \queen_monitor_poll()),
            default => throw new Unavailable($answer[0], $answer[1], $answer[2]),
        };
    }

    /** @param array<string, mixed>|JsonSerializable $value */
    public static function json(array|JsonSerializable $value): string
    {
        return json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
    }
}
