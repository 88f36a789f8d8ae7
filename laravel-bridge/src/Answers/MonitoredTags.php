<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class MonitoredTags implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> */
        public array $monitored,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            monitored: $json['monitored'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'monitored' => $this->monitored,
        ];
    }
}
