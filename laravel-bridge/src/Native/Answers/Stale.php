<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Stale implements \JsonSerializable
{
    public function __construct(
        /** `store_takes_no_writes`, `sender_stuck`, `evicted` or `behind`. */
        public string $cause,
        public string $message,
        public string $cure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            cause: $json['cause'],
            message: $json['message'],
            cure: $json['cure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'cause' => $this->cause,
            'message' => $this->message,
            'cure' => $this->cure,
        ];
    }
}
