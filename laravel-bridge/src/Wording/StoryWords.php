<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\EventLine;
use QueenMonitor\Native\Answers\GroupLine;
use QueenMonitor\Native\Answers\OriginCount;
use QueenMonitor\Native\Answers\OriginLine;
use QueenMonitor\Native\Answers\StoryLine;

/** An attempt's events, and where its job came from. */
final class StoryWords
{
    /** @return list<string> For a terminal. */
    public static function lines(?StoryLine $story, int $last = PHP_INT_MAX): array
    {
        $events = $story->events ?? [];
        $line = static fn(EventLine $event): string => sprintf(
            '%10s %9s  %s',
            '+' . Figures::duration($event->atMs),
            $event->durationMs === null ? '' : Figures::duration($event->durationMs),
            $event->summary . ($event->jobId === null ? '' : " (job {$event->jobId})"),
        );

        return (
            count($events) > $last
                ? array_map($line, self::latest($story, $last))
                : [...($story->notes ?? []), ...array_map($line, $events)]
        );
    }

    /** @return list<EventLine> Its calls that are open come last, as they are what it waits for. */
    public static function latest(?StoryLine $story, int $count): array
    {
        $events = $story->events ?? [];
        $isOpen = static fn(EventLine $event): int => (int) ($event->state === 'unfinished');
        usort($events, static fn(EventLine $a, EventLine $b): int => $isOpen($a) <=> $isOpen($b));

        return array_slice($events, -$count);
    }

    /**
     * Where each event's bar begins and how long it is, in percent of the time from the first event to the end.
     *
     * @return list<array{float, float}>
     */
    public static function bars(StoryLine $story, int|float|null $runtimeMs): array
    {
        $end = static fn(EventLine $event): float => (float) $event->atMs + ($event->durationMs ?? 0);
        $from = $story->leftOut > 0 ? $story->events[0]->atMs ?? 0 : 0;
        $to = max([$from + 0.001, $runtimeMs ?? 0, ...array_map($end, $story->events)]);

        return array_map(static function (EventLine $event) use ($from, $to): array {
            $start = min(99.2, max(0.0, (100 * ($event->atMs - $from)) / ($to - $from)));
            $length = $event->state === 'unfinished' ? 100.0 : (100 * ($event->durationMs ?? 0)) / ($to - $from);

            return [round($start, 2), round(min(100 - $start, max(0.8, $length)), 2)];
        }, $story->events);
    }

    public static function origin(OriginLine $origin): ?string
    {
        $parts = array_filter([
            $origin->name === null ? null : 'from ' . self::named($origin->name),
            $origin->requestId === null ? null : "request {$origin->requestId}",
            $origin->traceId === null ? null : "trace {$origin->traceId}",
        ]);

        return $parts === [] ? null : implode(', ', $parts);
    }

    public static function named(string $origin): string
    {
        return implode(' ', explode(':', $origin, 2));
    }

    public static function originsOf(GroupLine $group): ?string
    {
        $each = static fn(OriginCount $own): string => (
            self::named($own->origin) . ' (' . number_format($own->count) . ')'
        );

        return $group->origins === []
            ? null
            : 'since it was first seen, its attempts came from: ' . implode(', ', array_map($each, $group->origins));
    }
}
