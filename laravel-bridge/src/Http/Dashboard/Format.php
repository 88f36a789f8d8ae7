<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Support\Carbon;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;

/** Counts, rates and times as pages write them. The figures that a terminal shows too are in `Figures`. */
final class Format
{
    public static function bytes(?int $bytes): string
    {
        return Figures::bytes($bytes === 0 ? null : $bytes);
    }

    public static function rate(?float $rate): string
    {
        return match (true) {
            $rate === null => Figures::UNKNOWN,
            $rate > 0 && $rate < 0.01 => '<0.01',
            $rate >= 100 => number_format($rate),
            default => number_format($rate, $rate >= 1 ? 1 : 2),
        };
    }

    public static function percent(?float $share): string
    {
        if ($share === null) {
            return Figures::UNKNOWN;
        }

        return $share > 0 && $share < 0.001 ? '<0.1%' : round($share * 100, 1) . '%';
    }

    public static function ago(int|string $at): string
    {
        $seconds = Carbon::now()->getTimestamp() - LocalTime::of($at)->getTimestamp();

        return match (true) {
            $seconds < 2 => 'just now',
            $seconds < 60 => "{$seconds} s ago",
            $seconds < 3600 => intdiv($seconds, 60) . ' min ago',
            $seconds < (48 * 3600) => intdiv($seconds, 3600) . ' h ago',
            default => intdiv($seconds, 86_400) . ' days ago',
        };
    }

    /** @return list<array{string, list<string>}> Each line of a finding's message, with those indented under it. */
    public static function blocks(string $message): array
    {
        $blocks = [];
        foreach (preg_split('/\n(?! )/', $message, flags: PREG_SPLIT_NO_EMPTY) ?: [] as $block) {
            $lines = array_map(trim(...), explode("\n", $block));
            $blocks[] = [$lines[0], array_slice($lines, 1)];
        }

        return $blocks;
    }

    /** @return array{string, string} The namespace with its last backslash, and the rest. */
    public static function splitClass(string $class): array
    {
        $last = strrpos(rtrim($class, '\\'), '\\');

        return $last === false ? ['', $class] : [substr($class, 0, $last + 1), substr($class, $last + 1)];
    }
}
