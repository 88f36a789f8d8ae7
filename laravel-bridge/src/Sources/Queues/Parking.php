<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Servers\Target;

/** A queue's held jobs lie in a queue beside it, which no worker serves. */
final class Parking
{
    public const ENDING = ':queen-held';

    /** Null for an ordinary queue. */
    public static function origin(string $queue): ?string
    {
        return str_ends_with($queue, self::ENDING) ? substr($queue, 0, -strlen(self::ENDING)) : null;
    }

    /**
     * Takes the parking queues out. One whose own queue is empty, and so was not listed, brings that queue in.
     *
     * @param list<Measurement> $all
     * @return array{list<Measurement>, array<string, Measurement>} The second are by their own queue's key.
     */
    public static function apart(array $all): array
    {
        $queues = array_values(array_filter(
            $all,
            static fn(Measurement $own): bool => self::origin($own->target->queue) === null,
        ));
        [$listed, $parked] = [array_map(static fn(Measurement $own): string => $own->target->queueKey(), $queues), []];
        foreach ($all as $own) {
            $name = self::origin($own->target->queue);
            if ($name === null || $own->jobs() === 0) {
                continue;
            }
            // On a cluster Laravel puts braces round a name.
            [$origin, $bare] = Target::each($own->target->connection, [
                $name,
                (string) preg_replace('/^\{(.+)\}$/Ds', '$1', $name),
            ]);
            $origin = !in_array($origin->queueKey(), $listed, true) && in_array($bare->queueKey(), $listed, true)
                ? $bare
                : $origin;
            $parked[$origin->queueKey()] = $own;
            if (!in_array($origin->queueKey(), $listed, true)) {
                $queues[] = new Measurement($origin, 0, 0, 0);
            }
        }

        return [$queues, $parked];
    }
}
