<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class BatchLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $name,
        /** @var 'running'|'stopped'|'unknown'|'cancelled'|'finished'|'failed'|'waiting' */
        public string $state,
        public string $connection,
        public string $queue,
        public int $total,
        /** With those that were skipped, unless `skipped` is known. */
        public int $processed,
        /** These two are of a cancelled batch whose attempts are all in the history. */
        public ?int $skipped,
        public ?int $processedAfterCancel,
        public int $failed,
        /** Of the processed, those that it lists as failed too, as after a timeout in `then()`. */
        public int $failedAfterwards,
        public bool $allowsFailures,
        /** Jobs that have yet to run. */
        public int $pending,
        /** Of its jobs that have run. Null if a cancellation hides that. */
        public ?int $percent,
        /** Null if it is not moving. */
        public ?int $secondsLeft,
        /** Since a job of it was last seen to end. */
        public ?int $unmovedSeconds,
        /** It has ended with failures, or has not been seen to move for a minute. */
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
            skipped: $json['skipped'] ?? null,
            processedAfterCancel: $json['processed_after_cancel'] ?? null,
            failed: $json['failed'],
            failedAfterwards: $json['failed_afterwards'],
            allowsFailures: $json['allows_failures'],
            pending: $json['pending'],
            percent: $json['percent'] ?? null,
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
            'skipped' => $this->skipped,
            'processed_after_cancel' => $this->processedAfterCancel,
            'failed' => $this->failed,
            'failed_afterwards' => $this->failedAfterwards,
            'allows_failures' => $this->allowsFailures,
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
