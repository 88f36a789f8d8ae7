<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class BatchLines implements \JsonSerializable
{
    public function __construct(
        /** @var list<BatchLine> */
        public array $batches,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            batches: array_map(BatchLine::from(...), $json['batches']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'batches' => $this->batches,
        ];
    }
}
