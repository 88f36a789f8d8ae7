<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** What is wrong, and what to do about it. Each is whole sentences, and holds no secret. */
readonly class Diagnosis implements \JsonSerializable
{
    public function __construct(
        /** What is wrong. */
        public string $cause,
        /** Empty if there is no advice to give. */
        public string $cure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            cause: $json['cause'],
            cure: $json['cure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'cause' => $this->cause,
            'cure' => $this->cure,
        ];
    }
}
