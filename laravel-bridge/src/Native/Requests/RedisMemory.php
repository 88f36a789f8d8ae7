<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** What `INFO memory` says on a Redis connection. */
readonly class RedisMemory implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public bool $holdsStore,
        public bool $holdsJobs,
        public ?string $policy,
        public int $maxMemory,
        /** Why it did not answer. */
        public ?string $fault = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            holdsStore: $json['holds_store'],
            holdsJobs: $json['holds_jobs'],
            policy: $json['policy'] ?? null,
            maxMemory: $json['max_memory'],
            fault: $json['fault'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'holds_store' => $this->holdsStore,
            'holds_jobs' => $this->holdsJobs,
            'policy' => $this->policy,
            'max_memory' => $this->maxMemory,
            'fault' => $this->fault,
        ];
    }
}
