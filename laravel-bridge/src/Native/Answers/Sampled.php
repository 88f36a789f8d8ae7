<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Sampled implements \JsonSerializable
{
    public function __construct(
        public string $class,
        public float $percentKept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            percentKept: $json['percent_kept'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'percent_kept' => $this->percentKept,
        ];
    }
}
