<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Queues of one connection have given an error at every check for `$seconds`. */
final readonly class QueuesUnreadable
{
    public function __construct(
        public string $connection,
        /** @var list<string> */
        public array $queues,
        public string $reason,
        public int $seconds,
    ) {}
}
