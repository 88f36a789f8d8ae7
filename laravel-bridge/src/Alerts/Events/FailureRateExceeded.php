<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** In the last hour, `$failed` of a class's `$attempts` failed, timed out or crashed. */
final readonly class FailureRateExceeded
{
    public function __construct(
        public string $class,
        public int $failed,
        public int $attempts,
        public float $limitPercent,
    ) {}
}
