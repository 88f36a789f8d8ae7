<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class QueueLine implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public int $workers,
        public int $longestRunningSeconds,
        /** Since a worker last started or ran a job on it, if none serves it now and that time is known. */
        public ?int $idleSeconds,
        /** It has had no worker for a day, so it is no fault if its connection cannot be read. */
        public bool $isDisused,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            workers: $json['workers'],
            longestRunningSeconds: $json['longest_running_seconds'],
            idleSeconds: $json['idle_seconds'] ?? null,
            isDisused: $json['is_disused'],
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
            'idle_seconds' => $this->idleSeconds,
            'is_disused' => $this->isDisused,
        ];
    }
}
