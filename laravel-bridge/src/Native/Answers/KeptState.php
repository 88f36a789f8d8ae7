<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A new state, for the application to copy to its cache and disk. */
final readonly class KeptState implements \JsonSerializable
{
    public function __construct(
        public string $copy,
        public int $revision,
        /** Set if the store did not take it. Then it counts only if the application can claim the revision in its cache. */
        public ?string $storeError,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            copy: $json['copy'],
            revision: $json['revision'],
            storeError: $json['store_error'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'copy' => $this->copy,
            'revision' => $this->revision,
            'store_error' => $this->storeError,
        ];
    }
}
