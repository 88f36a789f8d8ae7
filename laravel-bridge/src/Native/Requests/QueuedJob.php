<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** One job of a queue that is read to its end. */
readonly class QueuedJob implements \JsonSerializable
{
    public function __construct(
        public string $payload,
        public bool $isReserved,
        /** Where the payload does not have them. */
        public ?int $attempts = null,
        /** When it is due or its reservation ends, in seconds since 1970. A Redis list does not keep that. */
        public ?int $availableAt = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            payload: $json['payload'],
            isReserved: $json['is_reserved'],
            attempts: $json['attempts'] ?? null,
            availableAt: $json['available_at'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'payload' => $this->payload,
            'is_reserved' => $this->isReserved,
            'attempts' => $this->attempts,
            'available_at' => $this->availableAt,
        ];
    }
}
