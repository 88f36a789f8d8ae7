<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class AttemptLine implements \JsonSerializable
{
    public function __construct(
        public int $attempt,
        /** @var 'processed'|'released'|'retried'|'failed'|'timed_out'|'crashed'|null Null while it is still running. */
        public ?string $outcome,
        /** @var 'exception'|'timeout'|'out_of_memory'|'fatal'|'exit'|'killed'|'manual'|'exhausted'|'other'|'lost'|null */
        public ?string $cause,
        public string $summary,
        public bool $overran,
        public string $host,
        public ?string $release,
        public string $startedAt,
        public int|float|null $runtimeMs,
        /** Known while the attempt is one of its group's samples. */
        public ?string $place,
        public ?string $message,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            attempt: $json['attempt'],
            outcome: $json['outcome'] ?? null,
            cause: $json['cause'] ?? null,
            summary: $json['summary'],
            overran: $json['overran'],
            host: $json['host'],
            release: $json['release'] ?? null,
            startedAt: $json['started_at'],
            runtimeMs: $json['runtime_ms'] ?? null,
            place: $json['place'] ?? null,
            message: $json['message'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'attempt' => $this->attempt,
            'outcome' => $this->outcome,
            'cause' => $this->cause,
            'summary' => $this->summary,
            'overran' => $this->overran,
            'host' => $this->host,
            'release' => $this->release,
            'started_at' => $this->startedAt,
            'runtime_ms' => $this->runtimeMs,
            'place' => $this->place,
            'message' => $this->message,
        ];
    }
}
