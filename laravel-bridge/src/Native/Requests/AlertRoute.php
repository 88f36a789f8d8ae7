<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class AlertRoute implements \JsonSerializable
{
    public function __construct(
        public string $name,
        /** It gets what no rule routes elsewhere. */
        public bool $isDefault,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            name: $json['name'],
            isDefault: $json['is_default'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'name' => $this->name,
            'is_default' => $this->isDefault,
        ];
    }
}
