<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What attempts are counted by. Counting by anything more would be a new family of keys. */
final readonly class RunningJob implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public ?string $batchId,
        public OriginLine $origin,
        public string $class,
        public string $connection,
        public string $queue,
        public int $attempt,
        public int $runningSeconds,
        /** The queue may have handed it to a second worker. */
        public bool $isPastRetryAfter,
        /** The job's own, or else its worker's. 0 is none. */
        public int $timeoutSeconds,
        /** @var list<string> Without a history, only those that are monitored. */
        public array $tags,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            batchId: $json['batch_id'] ?? null,
            origin: OriginLine::from($json['origin']),
            class: $json['class'],
            connection: $json['connection'],
            queue: $json['queue'],
            attempt: $json['attempt'],
            runningSeconds: $json['running_seconds'],
            isPastRetryAfter: $json['is_past_retry_after'],
            timeoutSeconds: $json['timeout_seconds'],
            tags: $json['tags'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'batch_id' => $this->batchId,
            'origin' => $this->origin,
            'class' => $this->class,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'attempt' => $this->attempt,
            'running_seconds' => $this->runningSeconds,
            'is_past_retry_after' => $this->isPastRetryAfter,
            'timeout_seconds' => $this->timeoutSeconds,
            'tags' => $this->tags,
        ];
    }
}
