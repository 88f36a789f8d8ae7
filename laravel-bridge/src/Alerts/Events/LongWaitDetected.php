<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A queue's oldest job has waited for its threshold or longer. */
final readonly class LongWaitDetected
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** Empty on drivers other than Queen's. */
        public string $consumerGroup,
        public int $seconds,
        public int $threshold,
    ) {}
}
