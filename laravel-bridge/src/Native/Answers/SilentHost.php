<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class SilentHost implements \JsonSerializable
{
    public function __construct(
        public string $host,
        /** These two are as of its last report. */
        public int $workers,
        public int $busy,
        public int $silentSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            workers: $json['workers'],
            busy: $json['busy'],
            silentSeconds: $json['silent_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'workers' => $this->workers,
            'busy' => $this->busy,
            'silent_seconds' => $this->silentSeconds,
        ];
    }
}
