<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class BatchLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $name,
        /** @var 'running'|'cancelled'|'finished'|'failed' */
        public string $state,
        public string $connection,
        public string $queue,
        public int $total,
        public int $processed,
        public int $failed,
        /** Jobs that have yet to run. */
        public int $pending,
        public int $percent,
        /** Null if it is not moving. */
        public ?int $secondsLeft,
        /** Since a job of it was last seen to end. */
        public ?int $unmovedSeconds,
        /** It has ended with failures, or has not moved for a minute. The judge names no other batch. */
        public bool $isResting,
        public string $createdAt,
        public ?string $endedAt,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            name: $json['name'],
            state: $json['state'],
            connection: $json['connection'],
            queue: $json['queue'],
            total: $json['total'],
            processed: $json['processed'],
            failed: $json['failed'],
            pending: $json['pending'],
            percent: $json['percent'],
            secondsLeft: $json['seconds_left'] ?? null,
            unmovedSeconds: $json['unmoved_seconds'] ?? null,
            isResting: $json['is_resting'],
            createdAt: $json['created_at'],
            endedAt: $json['ended_at'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'name' => $this->name,
            'state' => $this->state,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'total' => $this->total,
            'processed' => $this->processed,
            'failed' => $this->failed,
            'pending' => $this->pending,
            'percent' => $this->percent,
            'seconds_left' => $this->secondsLeft,
            'unmoved_seconds' => $this->unmovedSeconds,
            'is_resting' => $this->isResting,
            'created_at' => $this->createdAt,
            'ended_at' => $this->endedAt,
        ];
    }
}
