<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RecordedMoment implements \JsonSerializable
{
    public function __construct(
        /** In seconds since 1970. */
        public int $second,
        public string $at,
        /** With the year and the zone. */
        public string $words,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            second: $json['second'],
            at: $json['at'],
            words: $json['words'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'second' => $this->second,
            'at' => $this->at,
            'words' => $this->words,
        ];
    }
}
