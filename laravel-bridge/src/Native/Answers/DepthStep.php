<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Each figure is the highest of its minutes. Times are seconds since 1970. */
final readonly class DepthStep implements \JsonSerializable
{
    public function __construct(
        public int $at,
        /** When the most jobs waited. */
        public ?int $peakAt,
        public ?int $pending,
        public ?int $oldestWaitSeconds,
        public ?int $workers,
        /** @var 'check'|'attempts'|null Of `pending` and the wait. */
        public ?string $source,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            at: $json['at'],
            peakAt: $json['peak_at'] ?? null,
            pending: $json['pending'] ?? null,
            oldestWaitSeconds: $json['oldest_wait_seconds'] ?? null,
            workers: $json['workers'] ?? null,
            source: $json['source'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->at,
            'peak_at' => $this->peakAt,
            'pending' => $this->pending,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'source' => $this->source,
        ];
    }
}
