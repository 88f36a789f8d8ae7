<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** One queue as its driver measured it, for one consumer group. An unknown figure is left out of the page. */
readonly class QueueProbe implements \JsonSerializable
{
    public function __construct(
        public string $connection = '',
        public string $queue = '',
        public string $consumerGroup = '',
        public ?int $pending = null,
        public ?int $delayed = null,
        public ?int $running = null,
        public ?int $oldestWaitSeconds = null,
        /** Those of every connection that leads to the same jobs. */
        public ?int $workers = null,
        public ?string $error = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'] ?? '',
            queue: $json['queue'] ?? '',
            consumerGroup: $json['consumer_group'] ?? '',
            pending: $json['pending'] ?? null,
            delayed: $json['delayed'] ?? null,
            running: $json['running'] ?? null,
            oldestWaitSeconds: $json['oldest_wait_seconds'] ?? null,
            workers: $json['workers'] ?? null,
            error: $json['error'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'consumer_group' => $this->consumerGroup,
            'pending' => $this->pending,
            'delayed' => $this->delayed,
            'running' => $this->running,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'error' => $this->error,
        ];
    }
}
