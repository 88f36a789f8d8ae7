<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Version\ExtensionVersion;

/** Numbers for people, the same in a terminal and on a page. The extension words them. Null is unknown. */
final class Figures
{
    public const UNKNOWN = '–';

    public static function duration(int|float|null $milliseconds): string
    {
        return self::worded($milliseconds, 'milliseconds');
    }

    public static function seconds(?int $seconds): string
    {
        return $seconds === 0 ? '0 s' : self::duration($seconds === null ? null : $seconds * 1000);
    }

    public static function bytes(?int $bytes): string
    {
        return self::worded($bytes, 'bytes');
    }

    public static function count(int|float|null $count): string
    {
        return self::worded($count, 'count');
    }

    /** "1 job", "2 jobs". */
    public static function some(int $count, string $noun, ?string $nouns = null): string
    {
        return number_format($count) . ' ' . ($count === 1 ? $noun : $nouns ?? "{$noun}s");
    }

    /** @param 'milliseconds'|'bytes'|'count' $unit */
    private static function worded(int|float|null $figure, string $unit): string
    {
        return match (true) {
            $figure === null => self::UNKNOWN,
            ExtensionVersion::fits() => \queen_monitor_figure((float) $figure, $unit),
            // Without the extension only the queues are shown: their waits, and whole numbers of jobs.
            $unit === 'milliseconds' => number_format($figure / 1000) . ' s',
            default => number_format($figure),
        };
    }
}
