<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use QueenMonitor\Native\Reports;
use QueenMonitor\Queues\Measurement;
use QueenMonitor\Queues\Target;
use QueenMonitor\Settings\Brokers;

/** Asks the broker through the extension. Its depth includes running jobs, and it does not count delayed ones. */
final class QueenProbe
{
    public function __construct(
        private readonly Brokers $brokers,
    ) {}

    public function measure(Reports $reports, Target $target): Measurement
    {
        /** @var array{depth: int, running: int, oldest_wait_seconds: ?int} $backlog */
        $backlog = $reports->ask('backlog', [
            'broker' => $this->brokers->of($target->connection),
            'queue' => $target->queue,
            'consumer_group' => $target->consumerGroup,
        ]);

        return new Measurement(
            pending: $backlog['depth'] - $backlog['running'],
            running: $backlog['running'],
            oldestWaitSeconds: $backlog['oldest_wait_seconds'],
        );
    }
}
