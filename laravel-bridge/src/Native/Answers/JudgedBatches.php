<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class JudgedBatches implements \JsonSerializable
{
    public function __construct(
        /** @var list<JudgedBatch> */
        public array $batches,
        /** @var list<Finding> */
        public array $findings,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            batches: array_map(JudgedBatch::from(...), $json['batches']),
            findings: array_map(Finding::from(...), $json['findings']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'batches' => $this->batches,
            'findings' => $this->findings,
        ];
    }
}
