<?php

declare(strict_types=1);

namespace QueenMonitor\History;

use Illuminate\Support\Carbon;

/** Moments and durations as people type them. Null means that the text is neither. */
final class TypedTime
{
    private const UNITS = [
        'ms|msecs?|millis(?:econds?)?' => 1,
        's|secs?|seconds?' => 1000,
        'm|mins?|minutes?' => 60_000,
        'h|hrs?|hours?' => 3_600_000,
        'd|days?' => 86_400_000,
        'w|weeks?' => 604_800_000,
    ];

    /** From `500ms`, `1.5 s` or `1h30m`. A number alone is seconds, as in Laravel's own options. */
    public static function milliseconds(string $text): ?float
    {
        if (preg_match('/^\d{1,9}(\.\d+)?$/', $text) === 1) {
            return (float) $text * 1000;
        }
        [$rest, $total] = [strtolower($text), 0.0];
        foreach (self::UNITS as $names => $milliseconds) {
            $add = static function (array $part) use (&$total, $milliseconds): string {
                $total += (float) $part[1] * $milliseconds;

                return '';
            };
            $rest = (string) preg_replace_callback(
                "/(?<![\\d.])(\\d{1,9}(?:\\.\\d+)?) ?(?:{$names})(?![a-z])/",
                $add,
                $rest,
            );
        }

        return trim($rest) === '' && $text !== '' ? $total : null;
    }

    /**
     * Seconds since 1970, from `2h`, `2 hours ago`, `yesterday 14:00` or ISO 8601, in the application's time zone.
     *
     * @param bool $isEnd A day that is named without a time then means its last second.
     */
    public static function moment(string $text, bool $isEnd): ?int
    {
        $now = Carbon::now();
        if (preg_match('/^@?(\d{9,10})$/', $text) === 1) {
            return (int) ltrim($text, '@');
        }
        $ago = is_numeric($text)
            ? null
            : self::milliseconds((string) preg_replace('/^-|^(last|past) | ago$/i', '', $text));
        if ($ago !== null) {
            return max(0, $now->getTimestamp() - (int) ($ago / 1000));
        }

        // A plus that was not encoded in an address arrives as a space.
        $text = (string) preg_replace(['/ at /i', '/(T[\d:.]+) (\d\d:?\d\d)$/'], [' ', '$1+$2'], $text);
        $parts = date_parse($text);
        $hasDay = $parts['day'] !== false || array_key_exists('relative', $parts) || stripos($text, 'today') !== false;
        $hasTime = preg_match('/\d:\d|\dT\d|\d ?[ap]m|noon|midnight|now|ago/i', $text) === 1;
        // PHP takes a lone letter for a time zone, 30 February for a day in March, and 3/4 in the American order.
        $isDoubtful =
            [$parts['error_count'], $parts['warning_count']] !== [0, 0] || preg_match('~^\d\d?/\d\d?\b~', $text) === 1;
        $at = $isDoubtful || !($hasDay || $hasTime) ? false : strtotime($text, $now->getTimestamp());
        if ($at === false) {
            return null;
        }
        $moment = Carbon::createFromTimestamp($at, date_default_timezone_get());
        // "23:00" after midnight, or "monday", is the one that has passed.
        if ($moment > $now && $parts['day'] === false && stripos($text, 'to') === false) {
            $moment = $hasDay ? $moment->subWeek() : $moment->subDay();
        }

        return max(0, ($isEnd && !$hasTime ? $moment->endOfDay() : $moment)->getTimestamp());
    }
}
