<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Queues of one connection have given an error at every check for `$seconds`. */
final readonly class QueuesUnreadable
{
    /** @param list<string> $queues */
    public function __construct(
        public string $connection,
        public array $queues,
        public string $reason,
        public int $seconds,
    ) {}
}
