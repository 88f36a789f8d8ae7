<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs have failed for good, timed out or crashed, by a cause that is new or back, or that a rule asks to hear of. */
final readonly class JobsFailing
{
    public function __construct(
        public int $count,
        /** @var list<array<array-key, mixed>> As in `queen:failures --json`, each with `new`: its share of `$count`. */
        public array $groups,
    ) {}
}
