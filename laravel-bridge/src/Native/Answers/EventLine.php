<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class EventLine implements \JsonSerializable
{
    public function __construct(
        /** `log`, `query`, `http`, `dispatch` or `rollback`. */
        public string $kind,
        /** After the attempt's start. */
        public int|float $atMs,
        /** Of all that it stands for. A line and a dispatch have none, nor has a call that had not ended. */
        public int|float|null $durationMs,
        /** How many like it came in a row. */
        public int $count,
        /** `ok`, `failed` or `unfinished`. An answer of 400 or more, and a line of the level `error` or above, is `failed`. */
        public string $state,
        /** The line, the query's shape, the call's path or the job's class. */
        public ?string $text,
        public ?string $level,
        public ?string $method,
        public ?string $host,
        public ?int $status,
        /** Of the first job that was dispatched. */
        public ?string $jobId,
        public string $summary,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            kind: $json['kind'],
            atMs: $json['at_ms'],
            durationMs: $json['duration_ms'] ?? null,
            count: $json['count'],
            state: $json['state'],
            text: $json['text'] ?? null,
            level: $json['level'] ?? null,
            method: $json['method'] ?? null,
            host: $json['host'] ?? null,
            status: $json['status'] ?? null,
            jobId: $json['job_id'] ?? null,
            summary: $json['summary'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'kind' => $this->kind,
            'at_ms' => $this->atMs,
            'duration_ms' => $this->durationMs,
            'count' => $this->count,
            'state' => $this->state,
            'text' => $this->text,
            'level' => $this->level,
            'method' => $this->method,
            'host' => $this->host,
            'status' => $this->status,
            'job_id' => $this->jobId,
            'summary' => $this->summary,
        ];
    }
}
