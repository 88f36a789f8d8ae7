<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What must be known before the facts are gathered. */
final readonly class WatchedQueues implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> To be handed back with the facts. */
        public array $open,
        /** @var list<array{string, string}> The connection and queue of each open incident, which must be measured whether or not it is found. */
        public array $queues,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            open: $json['open'],
            queues: $json['queues'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'open' => $this->open,
            'queues' => $this->queues,
        ];
    }
}
