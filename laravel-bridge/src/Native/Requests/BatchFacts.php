<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** What the application found of the batches that it looked for. */
readonly class BatchFacts implements \JsonSerializable
{
    public function __construct(
        /** @var list<SoughtBatch> */
        public array $sought = [],
        /** How many unfinished batches are past those that are watched. */
        public int $unwatched = 0,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            sought: array_map(SoughtBatch::from(...), $json['sought'] ?? []),
            unwatched: $json['unwatched'] ?? 0,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'sought' => $this->sought,
            'unwatched' => $this->unwatched,
        ];
    }
}
