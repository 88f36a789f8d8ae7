<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class StopOrder implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        /** When the attempt began, by its host's clock. No other attempt of the job has the same. */
        public int $startedUs,
        public string $by,
        /** If the job will not end, its worker is to be killed. */
        public bool $kills,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            startedUs: $json['started_us'],
            by: $json['by'],
            kills: $json['kills'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'started_us' => $this->startedUs,
            'by' => $this->by,
            'kills' => $this->kills,
        ];
    }
}
