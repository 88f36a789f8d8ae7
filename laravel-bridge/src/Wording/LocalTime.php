<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use Illuminate\Support\Carbon;

/** Writes a moment in the application's zone, so that it is read back as the same when it is pasted into a filter. */
final class LocalTime
{
    /** A date without a year is read as the last such date. */
    private const SECONDS_WITHOUT_YEAR = 300 * 86_400;

    /** From seconds since 1970 or RFC 3339. */
    public static function of(int|string $at): Carbon
    {
        return Carbon::parse(is_int($at) ? "@{$at}" : $at)->setTimezone(date_default_timezone_get());
    }

    /** @param string $format For `date()`, with no zone. The year and the zone are added where they are needed. */
    public static function format(int|string $at, string $format = 'Y-m-d H:i:s'): string
    {
        $second = self::of($at)->getTimestamp();
        if (abs(Carbon::now()->getTimestamp() - $second) > self::SECONDS_WITHOUT_YEAR) {
            $format = str_replace('j M', 'j M Y', $format);
        }

        return date(str_contains($format, 'H:i') && self::isRepeated($second) ? "{$format} T" : $format, $second);
    }

    /** Whether the clocks show this time twice, as they go back. */
    private static function isRepeated(int $second): bool
    {
        $shift = (int) date('Z', $second - 86_400) - (int) date('Z', $second + 86_400);
        $shown = static fn(int $at): string => date('Y-m-d H:i:s', $at);

        return $shift > 0 && in_array($shown($second), [$shown($second - $shift), $shown($second + $shift)], true);
    }
}
