<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class HostLine implements \JsonSerializable
{
    public function __construct(
        public string $host,
        public int $workers,
        public int $busy,
        public int $betweenJobs,
        public int $paused,
        public int $heartbeatAgeSeconds,
        /** How far its clock is ahead of the store's. */
        public int $clockSkewSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            workers: $json['workers'],
            busy: $json['busy'],
            betweenJobs: $json['between_jobs'],
            paused: $json['paused'],
            heartbeatAgeSeconds: $json['heartbeat_age_seconds'],
            clockSkewSeconds: $json['clock_skew_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'workers' => $this->workers,
            'busy' => $this->busy,
            'between_jobs' => $this->betweenJobs,
            'paused' => $this->paused,
            'heartbeat_age_seconds' => $this->heartbeatAgeSeconds,
            'clock_skew_seconds' => $this->clockSkewSeconds,
        ];
    }
}
