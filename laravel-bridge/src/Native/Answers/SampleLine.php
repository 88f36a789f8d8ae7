<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class SampleLine implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public int $attempt,
        /** @var 'processed'|'released'|'retried'|'failed'|'timed_out'|'crashed' */
        public string $outcome,
        public string $connection,
        public string $queue,
        public string $host,
        public ?string $release,
        public string $at,
        public int|float|null $runtimeMs,
        public ?int $memoryBytes,
        public ?string $place,
        public ?string $message,
        /** @var list<string> Where a timeout or a kill found it, innermost first. Only the newest sample that has one keeps it. */
        public array $stack,
        /** @var list<AttemptLine> */
        public array $earlierAttempts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            attempt: $json['attempt'],
            outcome: $json['outcome'],
            connection: $json['connection'],
            queue: $json['queue'],
            host: $json['host'],
            release: $json['release'] ?? null,
            at: $json['at'],
            runtimeMs: $json['runtime_ms'] ?? null,
            memoryBytes: $json['memory_bytes'] ?? null,
            place: $json['place'] ?? null,
            message: $json['message'] ?? null,
            stack: $json['stack'],
            earlierAttempts: array_map(AttemptLine::from(...), $json['earlier_attempts']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'attempt' => $this->attempt,
            'outcome' => $this->outcome,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'host' => $this->host,
            'release' => $this->release,
            'at' => $this->at,
            'runtime_ms' => $this->runtimeMs,
            'memory_bytes' => $this->memoryBytes,
            'place' => $this->place,
            'message' => $this->message,
            'stack' => $this->stack,
            'earlier_attempts' => $this->earlierAttempts,
        ];
    }
}
