<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs have waited for `$seconds` on a queue that no live worker serves. */
final readonly class QueueHasNoWorkers
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** Empty on drivers other than Queen's. */
        public string $consumerGroup,
        public int $pending,
        public int $seconds,
    ) {}
}
