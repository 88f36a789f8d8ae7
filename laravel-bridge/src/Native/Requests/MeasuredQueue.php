<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class MeasuredQueue implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public ?string $consumerGroup = null,
        public ?int $pending = null,
        public ?int $delayed = null,
        public ?int $running = null,
        /** Parked by `queen:waiting --hold`. They are in none of the figures above. */
        public ?int $held = null,
        public ?int $oldestWaitSeconds = null,
        public ?int $workers = null,
        public ?string $error = null,
        public ?string $cure = null,
        public ?bool $paused = null,
        public ?string $resumeCommand = null,
        /** @var list<array{string, string}> The other connections and queues under which workers take these jobs. */
        public array $workedAs = [],
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            consumerGroup: $json['consumer_group'] ?? null,
            pending: $json['pending'] ?? null,
            delayed: $json['delayed'] ?? null,
            running: $json['running'] ?? null,
            held: $json['held'] ?? null,
            oldestWaitSeconds: $json['oldest_wait_seconds'] ?? null,
            workers: $json['workers'] ?? null,
            error: $json['error'] ?? null,
            cure: $json['cure'] ?? null,
            paused: $json['paused'] ?? null,
            resumeCommand: $json['resume_command'] ?? null,
            workedAs: $json['worked_as'] ?? [],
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
            'held' => $this->held,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'error' => $this->error,
            'cure' => $this->cure,
            'paused' => $this->paused,
            'resume_command' => $this->resumeCommand,
            'worked_as' => $this->workedAs,
        ];
    }
}
