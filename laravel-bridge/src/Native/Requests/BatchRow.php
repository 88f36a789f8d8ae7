<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class BatchRow implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $name,
        public int $total,
        /** With those that have failed. */
        public int $pending,
        /** Those that have not succeeded since. */
        public int $failed,
        /** Serialised, and on PostgreSQL in base64. */
        public string $options,
        public int $createdAt,
        public ?int $cancelledAt = null,
        public ?int $finishedAt = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            name: $json['name'],
            total: $json['total'],
            pending: $json['pending'],
            failed: $json['failed'],
            options: $json['options'],
            createdAt: $json['created_at'],
            cancelledAt: $json['cancelled_at'] ?? null,
            finishedAt: $json['finished_at'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'name' => $this->name,
            'total' => $this->total,
            'pending' => $this->pending,
            'failed' => $this->failed,
            'options' => $this->options,
            'created_at' => $this->createdAt,
            'cancelled_at' => $this->cancelledAt,
            'finished_at' => $this->finishedAt,
        ];
    }
}
