<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Times are for each attempt. */
final readonly class GrownSpot implements \JsonSerializable
{
    public function __construct(
        public string $function,
        public ?string $caller,
        public int|float $beforeMs,
        public int|float $afterMs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            function: $json['function'],
            caller: $json['caller'] ?? null,
            beforeMs: $json['before_ms'],
            afterMs: $json['after_ms'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'function' => $this->function,
            'caller' => $this->caller,
            'before_ms' => $this->beforeMs,
            'after_ms' => $this->afterMs,
        ];
    }
}
