<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class HistoryState implements \JsonSerializable
{
    public function __construct(
        public string $place,
        public int $bytes,
        /** @var list<string> A sentence for each stretch of attempts that it lacks, with times in the application's zone. */
        public array $missing,
        public bool $isWritable,
        public bool $isOfOneHost,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            place: $json['place'],
            bytes: $json['bytes'],
            missing: $json['missing'],
            isWritable: $json['is_writable'],
            isOfOneHost: $json['is_of_one_host'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'place' => $this->place,
            'bytes' => $this->bytes,
            'missing' => $this->missing,
            'is_writable' => $this->isWritable,
            'is_of_one_host' => $this->isOfOneHost,
        ];
    }
}
