<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class QueueSample implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        /** @var list<SampledJob> */
        public array $jobs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            jobs: array_map(SampledJob::from(...), $json['jobs']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'jobs' => $this->jobs,
        ];
    }
}
