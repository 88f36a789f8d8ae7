<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A mark as it was typed. */
readonly class MarkOrder implements \JsonSerializable
{
    public function __construct(
        /** The id of a failure group. */
        public string $group = '',
        /** `fixed`, `expected`, or `none` to take a mark away. */
        public string $state = '',
        public string $note = '',
        public ?string $by = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            group: $json['group'] ?? '',
            state: $json['state'] ?? '',
            note: $json['note'] ?? '',
            by: $json['by'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'group' => $this->group,
            'state' => $this->state,
            'note' => $this->note,
            'by' => $this->by,
        ];
    }
}
