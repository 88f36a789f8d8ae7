<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** From its start until its host's last report. The four add up to that time. */
final readonly class WorkerTime implements \JsonSerializable
{
    public function __construct(
        public int $inJobsMs,
        /** From a job's end until it starts the next, or finds that there is none. */
        public int $betweenJobsMs,
        public int $idleMs,
        public int $pausedMs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            inJobsMs: $json['in_jobs_ms'],
            betweenJobsMs: $json['between_jobs_ms'],
            idleMs: $json['idle_ms'],
            pausedMs: $json['paused_ms'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'in_jobs_ms' => $this->inJobsMs,
            'between_jobs_ms' => $this->betweenJobsMs,
            'idle_ms' => $this->idleMs,
            'paused_ms' => $this->pausedMs,
        ];
    }
}
