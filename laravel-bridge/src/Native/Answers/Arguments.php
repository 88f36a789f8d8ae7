<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Arguments implements \JsonSerializable
{
    public function __construct(
        /** @var list<ArgumentLine> Each is followed by its members. */
        public array $lines,
        /** Why none are shown. */
        public ?string $closedBecause,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            lines: array_map(ArgumentLine::from(...), $json['lines']),
            closedBecause: $json['closed_because'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'lines' => $this->lines,
            'closed_because' => $this->closedBecause,
        ];
    }
}
