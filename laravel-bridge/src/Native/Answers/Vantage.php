<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** The store that a host counts in and reads. */
final readonly class Vantage implements \JsonSerializable
{
    public function __construct(
        public string $store,
        /** @var list<string> Of an SQLite file. Hosts that have one of these in common have the same file. */
        public array $fileIds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            store: $json['store'],
            fileIds: $json['file_ids'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'store' => $this->store,
            'file_ids' => $this->fileIds,
        ];
    }
}
