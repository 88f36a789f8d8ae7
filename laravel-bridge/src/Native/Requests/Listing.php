<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** Whether all of a connection's queues were found. */
readonly class Listing implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        /** @var 'complete'|'unsupported'|'partial'|'failed' */
        public string $state,
        public ?string $reason = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            state: $json['state'],
            reason: $json['reason'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'state' => $this->state,
            'reason' => $this->reason,
        ];
    }
}
