<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** The last `$failed` jobs of a class have failed for good. */
final readonly class ClassFailing
{
    public function __construct(
        public string $class,
        public int $failed,
    ) {}
}
