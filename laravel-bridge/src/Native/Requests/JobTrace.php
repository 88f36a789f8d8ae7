<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A short payload, or the two ends of a long one. The serialised job between them says nothing that is needed. */
readonly class JobTrace implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public int $at,
        public string $head,
        public ?string $tail = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            at: $json['at'],
            head: $json['head'],
            tail: $json['tail'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'at' => $this->at,
            'head' => $this->head,
            'tail' => $this->tail,
        ];
    }
}
