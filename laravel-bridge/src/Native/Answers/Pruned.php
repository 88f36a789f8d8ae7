<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What was forgotten, or in a dry run what would be. */
final readonly class Pruned implements \JsonSerializable
{
    public function __construct(
        public int $series,
        /** Of those series, since counting began. */
        public int $attempts,
        public int $failureGroups,
        /** Taken off the list of queues that are measured. */
        public int $queues,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            series: $json['series'],
            attempts: $json['attempts'],
            failureGroups: $json['failure_groups'],
            queues: $json['queues'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'series' => $this->series,
            'attempts' => $this->attempts,
            'failure_groups' => $this->failureGroups,
            'queues' => $this->queues,
        ];
    }
}
