<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class FoundJob implements \JsonSerializable
{
    public function __construct(
        public string $batchId,
        public string $jobId,
        /** How many of the batch's jobs it and the rest of its chain are. Null if its dispatch did not note that. */
        public ?int $jobs,
        /** @var 'waiting'|'delayed'|'reserved'|'failed' */
        public string $place,
        /** These two are empty for a failed job. */
        public string $connection,
        public string $queue,
        /** For how long it has been due, or reserved. */
        public ?int $seconds,
        /** Until a worker may take it. */
        public int $dueInSeconds,
        /** Of a failed job that its batch's list does not lead to: the id to retry it by. */
        public ?string $unlistedAs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            batchId: $json['batch_id'],
            jobId: $json['job_id'],
            jobs: $json['jobs'] ?? null,
            place: $json['place'],
            connection: $json['connection'],
            queue: $json['queue'],
            seconds: $json['seconds'] ?? null,
            dueInSeconds: $json['due_in_seconds'],
            unlistedAs: $json['unlisted_as'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'batch_id' => $this->batchId,
            'job_id' => $this->jobId,
            'jobs' => $this->jobs,
            'place' => $this->place,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'seconds' => $this->seconds,
            'due_in_seconds' => $this->dueInSeconds,
            'unlisted_as' => $this->unlistedAs,
        ];
    }
}
