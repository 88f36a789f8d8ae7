<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ArgumentLine implements \JsonSerializable
{
    public function __construct(
        public int $depth,
        public string $name,
        public string $value,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            depth: $json['depth'],
            name: $json['name'],
            value: $json['value'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'depth' => $this->depth,
            'name' => $this->name,
            'value' => $this->value,
        ];
    }
}
