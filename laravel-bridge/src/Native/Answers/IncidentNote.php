<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class IncidentNote implements \JsonSerializable
{
    public function __construct(
        public int $at,
        public string $text,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            at: $json['at'],
            text: $json['text'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'at' => $this->at,
            'text' => $this->text,
        ];
    }
}
