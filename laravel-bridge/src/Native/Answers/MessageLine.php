<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Messages of a group that differ only in ids. */
final readonly class MessageLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        /** An ellipsis stands for what varies. */
        public string $message,
        public string $newest,
        /** Attempts in the window, and those of them that were the job's last. */
        public int $count,
        public int $failed,
        public string $firstSeen,
        public string $lastSeen,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            message: $json['message'],
            newest: $json['newest'],
            count: $json['count'],
            failed: $json['failed'],
            firstSeen: $json['first_seen'],
            lastSeen: $json['last_seen'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'message' => $this->message,
            'newest' => $this->newest,
            'count' => $this->count,
            'failed' => $this->failed,
            'first_seen' => $this->firstSeen,
            'last_seen' => $this->lastSeen,
        ];
    }
}
