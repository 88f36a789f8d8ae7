<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What one worker has gained from one class. Its first attempt, which loads code and fills caches, is left out. */
final readonly class Leak implements \JsonSerializable
{
    public function __construct(
        public string $class,
        public int $bytes,
        public int $attempts,
        /** The worker then stopped at `--memory`, or died at `memory_limit`. */
        public bool $ranOut,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            bytes: $json['bytes'],
            attempts: $json['attempts'],
            ranOut: $json['ran_out'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'bytes' => $this->bytes,
            'attempts' => $this->attempts,
            'ran_out' => $this->ranOut,
        ];
    }
}
