<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Copies implements \JsonSerializable
{
    public function __construct(
        /** @var list<CopyLine> */
        public array $copies,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            copies: array_map(CopyLine::from(...), $json['copies']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'copies' => $this->copies,
        ];
    }
}
