<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class RepeatedLine implements \JsonSerializable
{
    public function __construct(
        public string $shape,
        /** That ran it many times. */
        public int $attempts,
        public int $averageTimes,
        public int $mostTimes,
        /** What one of those attempts spent in it. Unknown from an earlier release. */
        public int|float|null $averageMs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            shape: $json['shape'],
            attempts: $json['attempts'],
            averageTimes: $json['average_times'],
            mostTimes: $json['most_times'],
            averageMs: $json['average_ms'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'shape' => $this->shape,
            'attempts' => $this->attempts,
            'average_times' => $this->averageTimes,
            'most_times' => $this->mostTimes,
            'average_ms' => $this->averageMs,
        ];
    }
}
