<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Marked implements \JsonSerializable
{
    public function __construct(
        public CauseMark $mark,
        /** What follows from it, for the person who asked. */
        public string $message,
        public KeptState $kept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            mark: CauseMark::from($json['mark']),
            message: $json['message'],
            kept: KeptState::from($json['kept']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'mark' => $this->mark,
            'message' => $this->message,
            'kept' => $this->kept,
        ];
    }
}
