<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** The store can be read, but what the workers report is not reaching it. */
final readonly class FiguresStale
{
    public function __construct(
        public string $reason,
    ) {}
}
