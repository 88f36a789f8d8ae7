<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class JobRun implements \JsonSerializable
{
    public function __construct(
        public WorkerLine $worker,
        public string $startedAt,
        /** With the job's id, it names the attempt. */
        public int $startedUs,
        /** How the owner of each overlap lock that it takes ends. */
        public string $ownerEnding,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            worker: WorkerLine::from($json['worker']),
            startedAt: $json['started_at'],
            startedUs: $json['started_us'],
            ownerEnding: $json['owner_ending'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'worker' => $this->worker,
            'started_at' => $this->startedAt,
            'started_us' => $this->startedUs,
            'owner_ending' => $this->ownerEnding,
        ];
    }
}
