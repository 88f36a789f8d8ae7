<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A short payload, or the two ends of a long one. The serialised job between them says nothing that is needed. */
readonly class FailedRow implements \JsonSerializable
{
    public function __construct(
        public string $head,
        public ?string $tail = null,
        /** As PHP prints one. It may be left out if nothing is asked of it. */
        public string $exception = '',
        public string $connection = '',
        public string $queue = '',
        /** As the provider has it, which is seldom with a zone. */
        public string $failedAt = '',
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            head: $json['head'],
            tail: $json['tail'] ?? null,
            exception: $json['exception'] ?? '',
            connection: $json['connection'] ?? '',
            queue: $json['queue'] ?? '',
            failedAt: $json['failed_at'] ?? '',
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'head' => $this->head,
            'tail' => $this->tail,
            'exception' => $this->exception,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'failed_at' => $this->failedAt,
        ];
    }
}
