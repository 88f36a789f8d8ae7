<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** A batch has not moved for `$seconds`, and will not unless someone acts. */
final readonly class BatchStalled
{
    public function __construct(
        public string $batchId,
        public string $name,
        /** As in its `condition`. */
        public string $cause,
        public int $seconds,
    ) {}
}
