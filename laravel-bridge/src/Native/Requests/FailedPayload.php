<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A short payload, or the two ends of a long one. The serialised job between them says nothing that is needed. */
readonly class FailedPayload implements \JsonSerializable
{
    public function __construct(
        public string $head,
        public ?string $tail,
        /** As `queue:failed` shows it. */
        public string $id,
        /** The batch whose list of failed jobs led to it. */
        public ?string $listedBy = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            head: $json['head'],
            tail: $json['tail'] ?? null,
            id: $json['id'],
            listedBy: $json['listed_by'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'head' => $this->head,
            'tail' => $this->tail,
            'id' => $this->id,
            'listed_by' => $this->listedBy,
        ];
    }
}
