<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs of one class have started again while they still ran, or have succeeded twice. */
final readonly class JobRanTwice
{
    public function __construct(
        public string $class,
        /** @var list<string> The newest 50. */
        public array $jobIds,
        /** The connection's `retry_after` in seconds, if the newest ran past it. */
        public ?int $retryAfter,
    ) {}
}
