<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class WaitingLines implements \JsonSerializable
{
    public function __construct(
        /** @var list<WaitingLine> */
        public array $lines,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            lines: array_map(WaitingLine::from(...), $json['lines']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'lines' => $this->lines,
        ];
    }
}
