<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ChartStep implements \JsonSerializable
{
    public function __construct(
        public int $at,
        public int $processed,
        public int $released,
        public int $retried,
        public int $failed,
        public int $timedOut,
        public int $crashed,
        public int|float|null $p50Ms,
        public int|float|null $p95Ms,
        public int|float|null $p99Ms,
        public int|float|null $waitP50Ms,
        public int|float|null $waitP95Ms,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            at: $json['at'],
            processed: $json['processed'],
            released: $json['released'],
            retried: $json['retried'],
            failed: $json['failed'],
            timedOut: $json['timed_out'],
            crashed: $json['crashed'],
            p50Ms: $json['p50_ms'] ?? null,
            p95Ms: $json['p95_ms'] ?? null,
            p99Ms: $json['p99_ms'] ?? null,
            waitP50Ms: $json['wait_p50_ms'] ?? null,
            waitP95Ms: $json['wait_p95_ms'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->at,
            'processed' => $this->processed,
            'released' => $this->released,
            'retried' => $this->retried,
            'failed' => $this->failed,
            'timed_out' => $this->timedOut,
            'crashed' => $this->crashed,
            'p50_ms' => $this->p50Ms,
            'p95_ms' => $this->p95Ms,
            'p99_ms' => $this->p99Ms,
            'wait_p50_ms' => $this->waitP50Ms,
            'wait_p95_ms' => $this->waitP95Ms,
        ];
    }
}
