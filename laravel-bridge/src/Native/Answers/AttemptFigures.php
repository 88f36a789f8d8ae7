<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class AttemptFigures implements \JsonSerializable
{
    public function __construct(
        public int $processed,
        public int $released,
        public int $retried,
        public int $failed,
        public int $timedOut,
        public int $crashed,
        public int $attempts,
        /** Those of the processed whose `handle()` never ran. They are left out of the runtimes. */
        public int $skipped,
        /** Over the time observed, and without releases. */
        public float $perMinute,
        /** The same over the last 5 to 10 minutes. Only the 1h and 6h windows have it. */
        public ?float $currentPerMinute,
        /** The time of every attempt. A killed one counts for as long as it was seen to run. Null if none is known. */
        public int|float|null $workedMs,
        /** How many attempts the runtimes are of. With none, they are all 0. */
        public int $timed,
        public int|float $avgMs,
        public int|float $p50Ms,
        public int|float $p95Ms,
        public int|float $p99Ms,
        public int|float $maxMs,
        public int|float $totalMs,
        public int|float|null $waitP50Ms,
        public int|float|null $waitP95Ms,
        public int|float|null $waitMaxMs,
        public int $peakMemoryBytes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            processed: $json['processed'],
            released: $json['released'],
            retried: $json['retried'],
            failed: $json['failed'],
            timedOut: $json['timed_out'],
            crashed: $json['crashed'],
            attempts: $json['attempts'],
            skipped: $json['skipped'],
            perMinute: $json['per_minute'],
            currentPerMinute: $json['current_per_minute'] ?? null,
            workedMs: $json['worked_ms'] ?? null,
            timed: $json['timed'],
            avgMs: $json['avg_ms'],
            p50Ms: $json['p50_ms'],
            p95Ms: $json['p95_ms'],
            p99Ms: $json['p99_ms'],
            maxMs: $json['max_ms'],
            totalMs: $json['total_ms'],
            waitP50Ms: $json['wait_p50_ms'] ?? null,
            waitP95Ms: $json['wait_p95_ms'] ?? null,
            waitMaxMs: $json['wait_max_ms'] ?? null,
            peakMemoryBytes: $json['peak_memory_bytes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'processed' => $this->processed,
            'released' => $this->released,
            'retried' => $this->retried,
            'failed' => $this->failed,
            'timed_out' => $this->timedOut,
            'crashed' => $this->crashed,
            'attempts' => $this->attempts,
            'skipped' => $this->skipped,
            'per_minute' => $this->perMinute,
            'current_per_minute' => $this->currentPerMinute,
            'worked_ms' => $this->workedMs,
            'timed' => $this->timed,
            'avg_ms' => $this->avgMs,
            'p50_ms' => $this->p50Ms,
            'p95_ms' => $this->p95Ms,
            'p99_ms' => $this->p99Ms,
            'max_ms' => $this->maxMs,
            'total_ms' => $this->totalMs,
            'wait_p50_ms' => $this->waitP50Ms,
            'wait_p95_ms' => $this->waitP95Ms,
            'wait_max_ms' => $this->waitMaxMs,
            'peak_memory_bytes' => $this->peakMemoryBytes,
        ];
    }
}
