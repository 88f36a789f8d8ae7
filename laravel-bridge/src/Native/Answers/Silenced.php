<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Silenced implements \JsonSerializable
{
    public function __construct(
        public Silence $silence,
        /** For the audit list. */
        public string $subject,
        /** @var list<string> Its names that match nothing. */
        public array $hints,
        public KeptState $kept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            silence: Silence::from($json['silence']),
            subject: $json['subject'],
            hints: $json['hints'],
            kept: KeptState::from($json['kept']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'silence' => $this->silence,
            'subject' => $this->subject,
            'hints' => $this->hints,
            'kept' => $this->kept,
        ];
    }
}
