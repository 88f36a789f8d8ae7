<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** What the application knows of the alerts' state before it asks. */
readonly class KnownState implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> The states that the application keeps in its cache and on its disk. */
        public array $copies,
        /** The store is known to be down, so it is not waited for again. */
        public ?string $storeError = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            copies: $json['copies'],
            storeError: $json['store_error'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'copies' => $this->copies,
            'store_error' => $this->storeError,
        ];
    }
}
