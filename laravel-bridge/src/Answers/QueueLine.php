<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class QueueLine implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public int $workers,
        public int $longestRunningSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            workers: $json['workers'],
            longestRunningSeconds: $json['longest_running_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'workers' => $this->workers,
            'longest_running_seconds' => $this->longestRunningSeconds,
        ];
    }
}
