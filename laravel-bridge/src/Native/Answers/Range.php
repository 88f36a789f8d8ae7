<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Range implements \JsonSerializable
{
    public function __construct(
        /** In seconds since 1970. Both seconds are included, and Null leaves that end open. */
        public ?int $since,
        public ?int $until,
        /** With the year and the zone, such as `from 2026-12-30 14:00:00 to 2026-12-30 15:00:59 UTC`. */
        public string $words,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            since: $json['since'] ?? null,
            until: $json['until'] ?? null,
            words: $json['words'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'since' => $this->since,
            'until' => $this->until,
            'words' => $this->words,
        ];
    }
}
