<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class CopyLine implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public string $retryOf,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            retryOf: $json['retry_of'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'retry_of' => $this->retryOf,
        ];
    }
}
