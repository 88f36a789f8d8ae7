<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

/** Numbers for people, the same in a terminal and on a page. Null is unknown. */
final class Figures
{
    public const UNKNOWN = '–';

    public static function duration(int|float|null $milliseconds): string
    {
        return match (true) {
            $milliseconds === null => self::UNKNOWN,
            $milliseconds < 999.5 => self::short($milliseconds) . ' ms',
            $milliseconds < 120_000 => self::short($milliseconds / 1000) . ' s',
            $milliseconds < 7_200_000 => self::short($milliseconds / 60_000) . ' min',
            $milliseconds < 172_800_000 => self::short($milliseconds / 3_600_000) . ' h',
            default => self::short($milliseconds / 86_400_000) . ' d',
        };
    }

    public static function seconds(?int $seconds): string
    {
        return $seconds === 0 ? '0 s' : self::duration($seconds === null ? null : $seconds * 1000);
    }

    public static function bytes(?int $bytes): string
    {
        return match (true) {
            $bytes === null => self::UNKNOWN,
            $bytes < (1 << 20) => self::short($bytes / 1024) . ' KB',
            $bytes < (1 << 30) => self::short($bytes / (1 << 20)) . ' MB',
            default => self::short($bytes / (1 << 30)) . ' GB',
        };
    }

    public static function count(int|float|null $count): string
    {
        return $count === null ? self::UNKNOWN : self::short($count);
    }

    /** "1 job", "2 jobs". */
    public static function some(int $count, string $noun, ?string $nouns = null): string
    {
        return number_format($count) . ' ' . ($count === 1 ? $noun : $nouns ?? "{$noun}s");
    }

    /** Decimals only where they tell something. */
    private static function short(int|float $number): string
    {
        return $number >= 10 ? number_format($number) : (string) round($number, $number >= 1 ? 1 : 2);
    }
}
