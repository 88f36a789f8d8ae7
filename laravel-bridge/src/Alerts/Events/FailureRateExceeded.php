<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Of a class's latest `$attempts`, `$failed` failed, timed out or crashed. Those that were retried are in neither. */
final readonly class FailureRateExceeded
{
    public function __construct(
        public string $class,
        public int $failed,
        public int $attempts,
        public float $limitPercent,
    ) {}
}
