<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

readonly class NotableLocks implements \JsonSerializable
{
    public function __construct(
        /** @var list<Answers\LockLine> */
        public array $held,
        /** There may be more. */
        public bool $isCut,
        /** None could be looked at. */
        public bool $isUnread = false,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            held: array_map(Answers\LockLine::from(...), $json['held']),
            isCut: $json['is_cut'],
            isUnread: $json['is_unread'] ?? false,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'held' => $this->held,
            'is_cut' => $this->isCut,
            'is_unread' => $this->isUnread,
        ];
    }
}
