<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Tables implements \JsonSerializable
{
    public function __construct(
        /** @var list<string> Each can be run again. */
        public array $statements,
        /** Why it is not known whether this application needs history tables of its own besides. */
        public ?string $fault,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            statements: $json['statements'],
            fault: $json['fault'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'statements' => $this->statements,
            'fault' => $this->fault,
        ];
    }
}
