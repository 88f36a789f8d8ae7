<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class StoryLine implements \JsonSerializable
{
    public function __construct(
        /** @var list<EventLine> Oldest first. */
        public array $events,
        /** How many came before those. */
        public int $leftOut,
        /** @var list<string> What it lacks. */
        public array $notes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            events: array_map(EventLine::from(...), $json['events']),
            leftOut: $json['left_out'],
            notes: $json['notes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'events' => $this->events,
            'left_out' => $this->leftOut,
            'notes' => $this->notes,
        ];
    }
}
