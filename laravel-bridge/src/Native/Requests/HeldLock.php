<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class HeldLock implements \JsonSerializable
{
    public function __construct(
        /** Without the cache's prefix. */
        public string $key,
        public string $owner,
        public ?int $expiresInSeconds = null,
        /** What the process that took it noted, once it could no longer queue the job. */
        public ?FailedDispatch $failedDispatch = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            key: $json['key'],
            owner: $json['owner'],
            expiresInSeconds: $json['expires_in_seconds'] ?? null,
            failedDispatch: isset($json['failed_dispatch']) ? FailedDispatch::from($json['failed_dispatch']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'key' => $this->key,
            'owner' => $this->owner,
            'expires_in_seconds' => $this->expiresInSeconds,
            'failed_dispatch' => $this->failedDispatch,
        ];
    }
}
