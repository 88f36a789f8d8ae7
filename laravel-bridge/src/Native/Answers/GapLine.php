<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class GapLine implements \JsonSerializable
{
    public function __construct(
        public string $host,
        public int $attempts,
        public string $from,
        public string $to,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            attempts: $json['attempts'],
            from: $json['from'],
            to: $json['to'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'attempts' => $this->attempts,
            'from' => $this->from,
            'to' => $this->to,
        ];
    }
}
