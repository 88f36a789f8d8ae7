<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Facades\Cache;
use QueenMonitor\Alerts\Events\LongWaitDetected;

/** The cache key by which the official client throttles long waits, shared so that a host still running it adds none. */
final class OfficialThrottle
{
    private const OURS = 'queen-monitor';

    /** False if that client has already raised this alert. */
    public static function take(Alert $alert, int $seconds): bool
    {
        $key = self::key($alert);
        if ($key === null || $seconds <= 0) {
            return true;
        }

        return (bool) rescue(
            static fn(): bool => (
                Cache::add($key, self::OURS, $seconds) || in_array(Cache::get($key), [self::OURS, null], true)
            ),
            true,
            false,
        );
    }

    public static function release(Alert $alert): void
    {
        $key = self::key($alert);
        if ($key !== null) {
            rescue(static fn(): bool => Cache::get($key) === self::OURS && Cache::forget($key), null, false);
        }
    }

    private static function key(Alert $alert): ?string
    {
        $event = $alert->event;

        return $event instanceof LongWaitDetected
            ? 'queen:long-wait:' . sha1("{$event->connection}\0{$event->queue}\0{$event->consumerGroup}")
            : null;
    }
}
