<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A person's change to an incident or a silence. */
final readonly class AlertChange implements \JsonSerializable
{
    public function __construct(
        /** What it was made to, for the audit list. */
        public string $subject,
        /** What follows from it, for the person who asked. */
        public string $message,
        public KeptState $kept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            subject: $json['subject'],
            message: $json['message'],
            kept: KeptState::from($json['kept']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'subject' => $this->subject,
            'message' => $this->message,
            'kept' => $this->kept,
        ];
    }
}
