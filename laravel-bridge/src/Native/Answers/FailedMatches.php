<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class FailedMatches implements \JsonSerializable
{
    public function __construct(
        /** @var list<FailedLine> With those that are in doubt. */
        public array $matches,
        /** @var list<int> Offsets from UTC, in seconds, other than the application's, in which a `failed_at` was or may have been written. If there are more than were given, earlier rows were judged on too little. */
        public array $otherOffsets,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            matches: array_map(FailedLine::from(...), $json['matches']),
            otherOffsets: $json['other_offsets'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'matches' => $this->matches,
            'other_offsets' => $this->otherOffsets,
        ];
    }
}
