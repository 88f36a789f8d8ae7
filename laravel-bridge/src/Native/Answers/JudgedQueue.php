<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class JudgedQueue implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public ?string $consumerGroup,
        public ?int $pending,
        public ?int $delayed,
        public ?int $running,
        public ?int $held,
        public ?int $oldestWaitSeconds,
        public ?int $workers,
        public ?string $error,
        public ?int $threshold,
        /** These three are the condition's. */
        public string $state,
        public string $label,
        /** @var 'error'|'warning'|'ok'|'quiet' */
        public string $level,
        public Condition $condition,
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
            threshold: $json['threshold'] ?? null,
            state: $json['state'],
            label: $json['label'],
            level: $json['level'],
            condition: Condition::from($json['condition']),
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
            'threshold' => $this->threshold,
            'state' => $this->state,
            'label' => $this->label,
            'level' => $this->level,
            'condition' => $this->condition,
        ];
    }
}
