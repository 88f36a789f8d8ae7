<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** More jobs than `$limit` are pending on a queue. */
final readonly class QueueDepthExceeded
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** Empty on drivers other than Queen's. */
        public string $consumerGroup,
        public int $pending,
        public int $limit,
    ) {}
}
