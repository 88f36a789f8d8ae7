<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** As PHP has it. */
readonly class Zone implements \JsonSerializable
{
    public function __construct(
        public string $name,
        /** Seconds ahead of UTC at present. */
        public int $offset,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            name: $json['name'],
            offset: $json['offset'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'name' => $this->name,
            'offset' => $this->offset,
        ];
    }
}
