<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RunningJobs implements \JsonSerializable
{
    public function __construct(
        /** @var list<JobRun> Longest first. */
        public array $runs,
        /** The store could not be read, so any job may be running. */
        public bool $isUnknown,
        /** @var list<int> Of the queues that were given, the places of those that the typed name takes. */
        public array $queues,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            runs: array_map(JobRun::from(...), $json['runs']),
            isUnknown: $json['is_unknown'],
            queues: $json['queues'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'runs' => $this->runs,
            'is_unknown' => $this->isUnknown,
            'queues' => $this->queues,
        ];
    }
}
