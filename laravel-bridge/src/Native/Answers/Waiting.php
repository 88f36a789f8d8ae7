<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Waiting implements \JsonSerializable
{
    public function __construct(
        public string $host,
        public string $from,
        public string $to,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            from: $json['from'],
            to: $json['to'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'from' => $this->from,
            'to' => $this->to,
        ];
    }
}
