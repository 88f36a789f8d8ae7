<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** Those that failed over a week ago. */
readonly class OldFailedJobs implements \JsonSerializable
{
    public function __construct(
        public int $count,
        public string $oldest,
        /** The name of their table, if it does not exist. */
        public ?string $missingTable = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            count: $json['count'],
            oldest: $json['oldest'],
            missingTable: $json['missing_table'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'count' => $this->count,
            'oldest' => $this->oldest,
            'missing_table' => $this->missingTable,
        ];
    }
}
