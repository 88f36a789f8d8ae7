<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class PlaceLine implements \JsonSerializable
{
    public function __construct(
        public string $place,
        /** Attempts in the window, and those of them that were the job's last. */
        public int $count,
        public int $failed,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            place: $json['place'],
            count: $json['count'],
            failed: $json['failed'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'place' => $this->place,
            'count' => $this->count,
            'failed' => $this->failed,
        ];
    }
}
