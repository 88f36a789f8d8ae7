<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs of one class keep killing their workers, and no attempt has ended them. */
final readonly class PoisonJobDetected
{
    public function __construct(
        public string $class,
        /** @var list<string> The worst 50. */
        public array $jobIds,
        /** Those of the worst job. */
        public int $crashes,
        /** Of those crashes. Several causes each have their count. */
        public string $cause,
    ) {}
}
