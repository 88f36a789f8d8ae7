<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class OnQueue implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public int $attempts,
        public int|float $maxMs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            attempts: $json['attempts'],
            maxMs: $json['max_ms'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'attempts' => $this->attempts,
            'max_ms' => $this->maxMs,
        ];
    }
}
