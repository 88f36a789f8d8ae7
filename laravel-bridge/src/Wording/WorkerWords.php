<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\SilentHost;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Answers\WorkerTime;

/** What is said of workers, the same in a terminal and on a page. */
final class WorkerWords
{
    /** @return array<string, string> The share of its time that each activity has had. */
    public static function shares(?WorkerTime $time): array
    {
        $parts = [
            'In jobs' => $time?->inJobsMs,
            'Between' => $time?->betweenJobsMs,
            'Idle' => $time?->idleMs,
            'Paused' => $time?->pausedMs,
        ];
        $whole = array_sum(array_filter($parts));

        return array_map(static fn(?int $ms): string => $whole === 0
            ? Figures::UNKNOWN
            : round((100 * (int) $ms) / $whole) . '%', $parts);
    }

    /**
     * @param array<WorkerLine> $workers
     * @return list<WorkerLine> Those that something is wrong with.
     */
    public static function inTrouble(array $workers): array
    {
        return array_values(array_filter(
            $workers,
            static fn(WorkerLine $own): bool => $own->condition->level === 'warning',
        ));
    }

    public static function silence(SilentHost $host): string
    {
        return (
            "{$host->host} has not reported for "
            . Figures::seconds($host->silentSeconds)
            . '. It had '
            . Figures::some($host->workers, 'worker')
            . ' then.'
        );
    }
}
