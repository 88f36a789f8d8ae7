<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ReplayTrial implements \JsonSerializable
{
    public function __construct(
        public int $workers,
        public float $longestWaitSeconds,
        /** Attempts that would have waited longer than was asked. */
        public int $late,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            workers: $json['workers'],
            longestWaitSeconds: $json['longest_wait_seconds'],
            late: $json['late'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'workers' => $this->workers,
            'longest_wait_seconds' => $this->longestWaitSeconds,
            'late' => $this->late,
        ];
    }
}
