<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs have failed for good, timed out or crashed since the last such event. */
final readonly class JobsFailing
{
    public function __construct(
        public int $count,
        /** @var list<array<array-key, mixed>> As in `queen:failures --json`, each with `new`: its share of `$count`. */
        public array $groups,
    ) {}
}
