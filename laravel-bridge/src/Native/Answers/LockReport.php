<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class LockReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<LockLine> Those that were left come first. */
        public array $locks,
        /** When those that are watched can be decided. */
        public int $waitSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            locks: array_map(LockLine::from(...), $json['locks']),
            waitSeconds: $json['wait_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'locks' => $this->locks,
            'wait_seconds' => $this->waitSeconds,
        ];
    }
}
