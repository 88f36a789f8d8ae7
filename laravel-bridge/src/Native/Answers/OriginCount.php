<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class OriginCount implements \JsonSerializable
{
    public function __construct(
        public string $origin,
        public int $count,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            origin: $json['origin'],
            count: $json['count'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'origin' => $this->origin,
            'count' => $this->count,
        ];
    }
}
