<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a person has said of a cause. */
final readonly class CauseMark implements \JsonSerializable
{
    public function __construct(
        /** The id, class and summary of its group. */
        public string $group,
        public string $class,
        public string $summary,
        /** `fixed` or `expected`. */
        public string $state,
        public string $note,
        public ?string $by,
        public int $at,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            group: $json['group'],
            class: $json['class'],
            summary: $json['summary'],
            state: $json['state'],
            note: $json['note'],
            by: $json['by'] ?? null,
            at: $json['at'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'group' => $this->group,
            'class' => $this->class,
            'summary' => $this->summary,
            'state' => $this->state,
            'note' => $this->note,
            'by' => $this->by,
            'at' => $this->at,
        ];
    }
}
