<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Locks of a class are held, and the jobs that took them are gone. */
final readonly class LockLeft
{
    public function __construct(
        /** Null if the lock's key does not tell. */
        public ?string $class,
        /** @var list<string> The first 50, as `queen:locks --release` takes them. */
        public array $lockIds,
    ) {}
}
