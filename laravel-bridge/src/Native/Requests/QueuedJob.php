<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class QueuedJob implements \JsonSerializable
{
    public function __construct(
        public string $payload,
        public bool $isReserved,
        /** Where the payload does not have them. */
        public ?int $attempts = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            payload: $json['payload'],
            isReserved: $json['is_reserved'],
            attempts: $json['attempts'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'payload' => $this->payload,
            'is_reserved' => $this->isReserved,
            'attempts' => $this->attempts,
        ];
    }
}
