<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class FailedMatches implements \JsonSerializable
{
    public function __construct(
        /** @var list<FailedLine> */
        public array $matches,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            matches: array_map(FailedLine::from(...), $json['matches']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'matches' => $this->matches,
        ];
    }
}
