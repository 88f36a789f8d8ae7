<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A cause has `$percent` of its class's attempts, which is several times its `$usualPercent`. */
final readonly class FailuresSpiking
{
    public function __construct(
        public string $class,
        /** The id of the failure group. Of the largest, if several spike. */
        public string $group,
        public float $percent,
        public float $usualPercent,
    ) {}
}
