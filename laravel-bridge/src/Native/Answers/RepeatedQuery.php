<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RepeatedQuery implements \JsonSerializable
{
    public function __construct(
        /** Its text, with `?` for every value. */
        public string $shape,
        public int $times,
        /** Of them all. Unknown from an earlier release. */
        public ?int $totalUs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            shape: $json['shape'],
            times: $json['times'],
            totalUs: $json['total_us'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'shape' => $this->shape,
            'times' => $this->times,
            'total_us' => $this->totalUs,
        ];
    }
}
