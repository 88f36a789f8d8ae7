<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class QueueThen implements \JsonSerializable
{
    public function __construct(
        public BacklogReport $backlog,
        /** @var 'check'|'attempts' Of its pending jobs and its oldest wait. */
        public string $source,
        /** @var list<string> What that means for this queue. */
        public array $notes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            backlog: BacklogReport::from($json['backlog']),
            source: $json['source'],
            notes: $json['notes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'backlog' => $this->backlog,
            'source' => $this->source,
            'notes' => $this->notes,
        ];
    }
}
