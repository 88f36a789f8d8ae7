<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Answers\ReleaseChange;
use QueenMonitor\Native\Answers\RuntimeBucket;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;
use QueenMonitor\Wording\ReleaseName;

/** The horizontal axis: equal slots, each with a name, and labels and marks along them. Positions are in percent. */
final class XAxis
{
    /** What a release's name takes up on a phone. */
    private const NAME_WIDTH = 30.0;
    private const TICK_SECONDS = [60, 120, 300, 600, 1800, 3600, 7200];

    /**
     * @param list<string> $names
     * @param list<array{x: float, label: string}> $ticks
     * @param list<Mark> $marks
     * @param list<int> $starts Of each slot of a time axis, which is `$seconds` long.
     * @param list<array{x: float, width: float, title: string}> $incidents
     */
    private function __construct(
        public readonly array $names,
        public readonly array $ticks,
        public readonly array $marks = [],
        private readonly array $starts = [],
        private readonly int $seconds = 0,
        public readonly array $incidents = [],
    ) {}

    /**
     * @param list<int> $starts
     * @param list<int> $restarts
     * @param list<ReleaseChange> $releases
     * @param list<IncidentLine> $incidents
     */
    public static function ofTime(
        array $starts,
        int $seconds,
        array $restarts,
        array $releases = [],
        array $incidents = [],
    ): self {
        [$first, $span] = [$starts[0] ?? 0, max(1, count($starts) * $seconds)];
        $x = static fn(int $at): float => round((100 * ($at - $first)) / $span, 2);

        [$names, $now] = [[], Carbon::now()->getTimestamp()];
        foreach ($starts as $slot => $at) {
            $end = ($at + $seconds) > $now
                ? 'now'
                : LocalTime::format($at + $seconds, $seconds < 86_400 ? 'H:i' : 'D j M, H:i');
            $names[] = LocalTime::format($at, max($span, $now - $first) > 21_600 ? 'D j M, H:i' : 'H:i') . " to {$end}";
        }

        [$every, $format] = match (true) {
            $span > (8 * 86_400) => [5 * 86_400, 'j M'],
            $span > 86_400 => [86_400, 'D j'],
            default => [
                min([14_400, ...array_filter(self::TICK_SECONDS, static fn(int $own): bool => (6 * $own) >= $span)]),
                'H:i',
            ],
        };
        $ticks = [];
        // Round on the local clock, which may be a quarter of an hour off UTC's and may change within the span.
        for ($at = $first; $at < ($first + $span); $at += min(300, $seconds)) {
            if ((($at + (int) date('Z', $at)) % $every) === 0) {
                $ticks[] = ['x' => $x($at), 'label' => LocalTime::format($at, $format)];
            }
        }

        $events = [
            ...array_map(static fn(int $at): array => [$at, null], $restarts),
            ...array_map(static fn(ReleaseChange $change): array => [
                $change->at,
                ReleaseName::short($change->release),
            ], $releases),
        ];
        sort($events);
        $marks = [];
        foreach ($events as [$at, $release]) {
            if ($at >= $first && $at < ($first + $span)) {
                $marks[] = new Mark($x($at), intdiv($at - $first, $seconds), $at, $release);
            }
        }

        $bands = [];
        foreach ($incidents as $incident) {
            [$from, $to] = [max($first, $incident->since), min($first + $span, $incident->endedAt ?? $now)];
            if ($from <= $to) {
                $bands[] = ['x' => $x($from), 'width' => max(0.3, $x($to) - $x($from)), 'title' => $incident->title];
            }
        }

        return new self($names, $ticks, $marks, $starts, $seconds, $bands);
    }

    /** "minute", "5 minutes". */
    public function step(): string
    {
        return match (true) {
            $this->seconds === 60 => 'minute',
            $this->seconds < 3600 => intdiv($this->seconds, 60) . ' minutes',
            $this->seconds === 3600 => 'hour',
            $this->seconds === 86_400 => 'day',
            default => intdiv($this->seconds, 3600) . ' hours',
        };
    }

    /** @return ?array{string, string} Its first and last minute, as they would be typed. Null unless the axis is of time. */
    public function rangeOf(int $slot): ?array
    {
        $start = $this->starts[$slot] ?? null;

        return (
            $start === null
                ? null
                : [LocalTime::format($start, 'Y-m-d H:i'), LocalTime::format($start + $this->seconds - 1, 'Y-m-d H:i')]
        );
    }

    /** @return list<string> */
    public function incidentsIn(int $slot): array
    {
        $titles = [];
        foreach ($this->incidents as ['x' => $x, 'width' => $width, 'title' => $title]) {
            if ($x < $this->x($slot + 1) && ($x + $width) > $this->x($slot)) {
                $titles[] = "Incident: {$title}";
            }
        }

        return $titles;
    }

    /** @param list<RuntimeBucket> $buckets */
    public static function ofRuntimes(array $buckets): self
    {
        [$names, $ticks, $every] = [[], [], max(1, (int) ceil(count($buckets) / 5))];
        foreach ($buckets as $slot => $bucket) {
            [$from, $to] = [Figures::duration($bucket->fromMs), Figures::duration($bucket->toMs)];
            $names[] = $from === $to ? $from : "{$from} to {$to}";
            if (($slot % $every) === 0) {
                $ticks[] = ['x' => round((100 * $slot) / count($buckets), 2), 'label' => $from];
            }
        }

        return new self($names, $ticks);
    }

    /** @return list<Mark> The releases whose names there is room for, the latest first. */
    public function namedMarks(): array
    {
        [$named, $free] = [[], 100.0];
        foreach (array_reverse($this->marks) as $mark) {
            if ($mark->release !== null && $mark->x <= $free) {
                [$named[], $free] = [$mark, $mark->x - self::NAME_WIDTH];
            }
        }

        return $named;
    }

    public function width(): float
    {
        return 100 / max(1, count($this->names));
    }

    /** The point `share` of the way across a slot. */
    public function x(int $slot, float $share = 0.0): float
    {
        return round(($slot + $share) * $this->width(), 2);
    }
}
