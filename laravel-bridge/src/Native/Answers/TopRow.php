<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class TopRow implements \JsonSerializable
{
    public function __construct(
        public string $value,
        /** By which the history finds its jobs. */
        public string $tag,
        public int $attempts,
        /** Failed for good. */
        public int $failed,
        /** Those, and the attempts that were retried, timed out or crashed. */
        public int $wentWrong,
        public float $workerSeconds,
        public int|float|null $waitAvgMs,
        public ?int $waitMaxMs,
        /** Now, whatever the range. Unknown if no queue with pending jobs can be looked into. */
        public ?int $pending,
        /** Of all the worker time, from 0 to 1. */
        public float $share,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            value: $json['value'],
            tag: $json['tag'],
            attempts: $json['attempts'],
            failed: $json['failed'],
            wentWrong: $json['went_wrong'],
            workerSeconds: $json['worker_seconds'],
            waitAvgMs: $json['wait_avg_ms'] ?? null,
            waitMaxMs: $json['wait_max_ms'] ?? null,
            pending: $json['pending'] ?? null,
            share: $json['share'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'value' => $this->value,
            'tag' => $this->tag,
            'attempts' => $this->attempts,
            'failed' => $this->failed,
            'went_wrong' => $this->wentWrong,
            'worker_seconds' => $this->workerSeconds,
            'wait_avg_ms' => $this->waitAvgMs,
            'wait_max_ms' => $this->waitMaxMs,
            'pending' => $this->pending,
            'share' => $this->share,
        ];
    }
}
