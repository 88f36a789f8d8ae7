<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A leak has made `$workers` workers stop for memory in the last hour. */
final readonly class WorkersLeaking
{
    public function __construct(
        /** Null if it lies between jobs, or among several classes. */
        public ?string $class,
        public int $bytesPerJob,
        public int $workers,
    ) {}
}
