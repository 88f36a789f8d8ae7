<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Past;

use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\ReplayReport;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** Asks how many workers a queue would have needed. */
final class Replays
{
    private const USUAL_WAIT_SECONDS = 60.0;

    /** @throws Unavailable */
    public static function of(Reports $reports, QueueFact $queue, ?string $wait, Period $period): ReplayReport
    {
        return $reports->replay(
            ...$period->arguments(),
            connection: $queue->connection,
            queue: $queue->queue,
            waitSeconds: Str::trim($wait ?? '') === ''
                ? self::USUAL_WAIT_SECONDS
                : Times::seconds('The wait', (string) $wait),
            oldestWaitSeconds: $queue->pending === 0 ? 0 : $queue->oldestWaitSeconds,
        );
    }
}
