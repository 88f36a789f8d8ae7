<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

readonly class SearchedQueue implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public int $retryAfter,
        /** @var list<Answers\LockClaim> */
        public array $claims,
        /** Why a job that was in it all along may have been missed. */
        public ?string $unreadBecause = null,
        /** @var 'at_once'|'later'|null Set if `queue:clear` has emptied it since it was read. */
        public ?string $cleared = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            retryAfter: $json['retry_after'],
            claims: array_map(Answers\LockClaim::from(...), $json['claims']),
            unreadBecause: $json['unread_because'] ?? null,
            cleared: $json['cleared'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'retry_after' => $this->retryAfter,
            'claims' => $this->claims,
            'unread_because' => $this->unreadBecause,
            'cleared' => $this->cleared,
        ];
    }
}
