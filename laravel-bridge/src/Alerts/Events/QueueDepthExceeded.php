<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

final readonly class QueueDepthExceeded
{
    public function __construct(
        public string $connection,
        public string $queue,
        public string $consumerGroup,
        public int $pending,
        public int $limit,
    ) {}
}
