<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

/** All null if there is no such note. */
final readonly class Note implements \JsonSerializable
{
    public function __construct(
        public mixed $value,
        public ?int $version,
        public ?int $ageSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            value: $json['value'] ?? null,
            version: $json['version'] ?? null,
            ageSeconds: $json['age_seconds'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'value' => $this->value,
            'version' => $this->version,
            'age_seconds' => $this->ageSeconds,
        ];
    }
}
