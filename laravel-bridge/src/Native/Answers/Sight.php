<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Sight implements \JsonSerializable
{
    public function __construct(
        /** Set while work is done that is in none of the figures. */
        public ?Unseen $unseen,
        /** Set if jobs among the failed ones of the window are in none of the figures. */
        public ?string $uncountedFailures,
        /** Set if the store was emptied in the window. */
        public ?string $emptied,
        /** Set unless counting has been on for all of the window. */
        public ?string $countedSince,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            unseen: isset($json['unseen']) ? Unseen::from($json['unseen']) : null,
            uncountedFailures: $json['uncounted_failures'] ?? null,
            emptied: $json['emptied'] ?? null,
            countedSince: $json['counted_since'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'unseen' => $this->unseen,
            'uncounted_failures' => $this->uncountedFailures,
            'emptied' => $this->emptied,
            'counted_since' => $this->countedSince,
        ];
    }
}
