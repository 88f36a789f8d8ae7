<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class CrashCause implements \JsonSerializable
{
    public function __construct(
        /** @var 'exception'|'timeout'|'out_of_memory'|'fatal'|'exit'|'killed'|'manual'|'exhausted'|'other'|'lost' */
        public string $cause,
        public int $count,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            cause: $json['cause'],
            count: $json['count'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'cause' => $this->cause,
            'count' => $this->count,
        ];
    }
}
