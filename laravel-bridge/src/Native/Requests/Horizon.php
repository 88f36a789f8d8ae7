<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class Horizon implements \JsonSerializable
{
    public function __construct(
        /** Null unless Horizon is installed and answered. */
        public ?int $masters = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            masters: $json['masters'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'masters' => $this->masters,
        ];
    }
}
