<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

/** What attempts are counted by. */
final readonly class RunningJob implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public string $class,
        public string $connection,
        public string $queue,
        public int $attempt,
        public int $runningSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            class: $json['class'],
            connection: $json['connection'],
            queue: $json['queue'],
            attempt: $json['attempt'],
            runningSeconds: $json['running_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'class' => $this->class,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'attempt' => $this->attempt,
            'running_seconds' => $this->runningSeconds,
        ];
    }
}
