<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Averages. */
final readonly class PerAttempt implements \JsonSerializable
{
    public function __construct(
        public int $attempts,
        public float $queries,
        public int|float $queryMs,
        public float $httpCalls,
        public int|float $httpMs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            attempts: $json['attempts'],
            queries: $json['queries'],
            queryMs: $json['query_ms'],
            httpCalls: $json['http_calls'],
            httpMs: $json['http_ms'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'attempts' => $this->attempts,
            'queries' => $this->queries,
            'query_ms' => $this->queryMs,
            'http_calls' => $this->httpCalls,
            'http_ms' => $this->httpMs,
        ];
    }
}
