<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class QueuePace implements \JsonSerializable
{
    public function __construct(
        /** How many jobs leave the queue in a second. Unknown while none does. */
        public ?float $perSecond,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            perSecond: $json['per_second'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'per_second' => $this->perSecond,
        ];
    }
}
