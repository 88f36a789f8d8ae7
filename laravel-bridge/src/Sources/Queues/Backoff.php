<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;

/** Where a driver cannot tell a running job from one that waits for its next attempt, the workers' heartbeats can. */
final class Backoff
{
    /**
     * @param list<Measurement> $queues
     * @return list<Measurement> As they were, if the workers cannot be read.
     */
    public static function countAsDelayed(array $queues, Reports $reports): array
    {
        $isMixed = static fn(Measurement $queue): bool => $queue->countsBackoffAsRunning && (int) $queue->running > 0;
        try {
            $workers = array_filter($queues, $isMixed) === [] ? [] : $reports->workers()->workers;
        } catch (Unavailable) {
            return $queues;
        }
        $busy = [];
        foreach ($workers as $worker) {
            if ($worker->job !== null) {
                $busy[] = (new Target($worker->job->connection, $worker->job->queue))->queueKey();
            }
        }
        $busy = array_count_values($busy);

        return array_map(static fn(Measurement $queue): Measurement => $isMixed($queue)
            ? self::withAtMost($busy[$queue->target->queueKey()] ?? 0, $queue)
            : $queue, $queues);
    }

    private static function withAtMost(int $busy, Measurement $queue): Measurement
    {
        $running = min($busy, (int) $queue->running);
        $delayed = (int) $queue->delayed + (int) $queue->running - $running;

        return new Measurement($queue->target, $queue->pending, $delayed, $running, $queue->oldestWaitSeconds);
    }
}
