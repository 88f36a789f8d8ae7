<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Silenced implements \JsonSerializable
{
    public function __construct(
        public Silence $silence,
        public KeptState $kept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            silence: Silence::from($json['silence']),
            kept: KeptState::from($json['kept']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'silence' => $this->silence,
            'kept' => $this->kept,
        ];
    }
}
