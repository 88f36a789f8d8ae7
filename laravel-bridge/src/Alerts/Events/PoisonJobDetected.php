<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Alerts\Events;

/** Jobs of one class keep killing their workers, and are still queued. */
final readonly class PoisonJobDetected
{
    public function __construct(
        public string $class,
        /** @var list<string> */
        public array $jobIds,
        /** Those of the worst job. */
        public int $crashes,
        public string $cause,
    ) {}
}
