<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Attempts in the window that were past the cap on series, and that the filter may therefore have missed. */
final readonly class Capped implements \JsonSerializable
{
    public function __construct(
        /** Counted under their class, on the queue `(other)`. */
        public int $withoutQueue,
        /** Counted under the class `(other)`. */
        public int $withoutClass,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            withoutQueue: $json['without_queue'],
            withoutClass: $json['without_class'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'without_queue' => $this->withoutQueue,
            'without_class' => $this->withoutClass,
        ];
    }
}
