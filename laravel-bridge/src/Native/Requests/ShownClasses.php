<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** Which classes a report shows. */
readonly class ShownClasses implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> */
        public array $classes = [],
        /** Its filter, and the queues that have attempts in its window. */
        public ?string $queue = null,
        /** @var list<string> */
        public array $knownQueues = [],
        /** The filter's queue is counted under the name of a group. */
        public bool $isGrouped = false,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            classes: $json['classes'] ?? [],
            queue: $json['queue'] ?? null,
            knownQueues: $json['known_queues'] ?? [],
            isGrouped: $json['is_grouped'] ?? false,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'classes' => $this->classes,
            'queue' => $this->queue,
            'known_queues' => $this->knownQueues,
            'is_grouped' => $this->isGrouped,
        ];
    }
}
