<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What one consumer group has yet to do on one queue. */
final readonly class Backlog implements \JsonSerializable
{
    public function __construct(
        /** Jobs not yet acknowledged, running ones included. */
        public int $depth,
        /** Those of them under a lease that has not run out. */
        public int $running,
        /** Age of the oldest that is not running, or Null where the broker cannot tell. */
        public ?int $oldestWaitSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            depth: $json['depth'],
            running: $json['running'],
            oldestWaitSeconds: $json['oldest_wait_seconds'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'depth' => $this->depth,
            'running' => $this->running,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
        ];
    }
}
