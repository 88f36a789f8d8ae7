<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Refreshed implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> Faults that leave the numbers readable, but perhaps behind. */
        public array $warnings,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            warnings: $json['warnings'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'warnings' => $this->warnings,
        ];
    }
}
