<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Sent implements \JsonSerializable
{
    public function __construct(
        /** The store has all that the spool held. */
        public bool $wasSent,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            wasSent: $json['was_sent'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'was_sent' => $this->wasSent,
        ];
    }
}
