<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A class that a rule expects every `$everySeconds` has not run for `$seconds`. */
final readonly class JobMissing
{
    public function __construct(
        public string $class,
        public int $everySeconds,
        public int $seconds,
    ) {}
}
