<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ReleaseFigures implements \JsonSerializable
{
    public function __construct(
        public string $release,
        public int $attempts,
        public int $wentWrong,
        /** Of its successes. */
        public int|float|null $p50Ms,
        public int $samples,
        public int $successes,
        /** Set if its share of failures changed while this release ran: the attempts since. */
        public ?LatestAttempts $lately,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            release: $json['release'],
            attempts: $json['attempts'],
            wentWrong: $json['went_wrong'],
            p50Ms: $json['p50_ms'] ?? null,
            samples: $json['samples'],
            successes: $json['successes'],
            lately: isset($json['lately']) ? LatestAttempts::from($json['lately']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'release' => $this->release,
            'attempts' => $this->attempts,
            'went_wrong' => $this->wentWrong,
            'p50_ms' => $this->p50Ms,
            'samples' => $this->samples,
            'successes' => $this->successes,
            'lately' => $this->lately,
        ];
    }
}
