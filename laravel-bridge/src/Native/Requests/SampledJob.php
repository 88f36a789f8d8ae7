<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** One job of a queue's sample. */
readonly class SampledJob implements \JsonSerializable
{
    public function __construct(
        public string $head,
        public ?string $tail,
        /** @var 'pending'|'delayed'|'reserved' */
        public string $part,
        /** For how many jobs it stands. */
        public float $weight,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            head: $json['head'],
            tail: $json['tail'] ?? null,
            part: $json['part'],
            weight: $json['weight'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'head' => $this->head,
            'tail' => $this->tail,
            'part' => $this->part,
            'weight' => $this->weight,
        ];
    }
}
