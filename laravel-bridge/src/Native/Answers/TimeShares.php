<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Each from 0 to 1. */
final readonly class TimeShares implements \JsonSerializable
{
    public function __construct(
        public float $computing,
        public float $database,
        public float $http,
        public float $asleep,
        /** For a file, a socket, a cache or another process. */
        public float $waiting,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            computing: $json['computing'],
            database: $json['database'],
            http: $json['http'],
            asleep: $json['asleep'],
            waiting: $json['waiting'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'computing' => $this->computing,
            'database' => $this->database,
            'http' => $this->http,
            'asleep' => $this->asleep,
            'waiting' => $this->waiting,
        ];
    }
}
