<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RuntimeBucket implements \JsonSerializable
{
    public function __construct(
        public int|float $fromMs,
        public int|float $toMs,
        public int $attempts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            fromMs: $json['from_ms'],
            toMs: $json['to_ms'],
            attempts: $json['attempts'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'from_ms' => $this->fromMs,
            'to_ms' => $this->toMs,
            'attempts' => $this->attempts,
        ];
    }
}
