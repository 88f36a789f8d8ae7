<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** The monitor's store cannot be read or written, or the extension is missing. */
final readonly class StoreUnreadable
{
    public function __construct(
        public string $reason,
    ) {}
}
