<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

readonly class Fault implements \JsonSerializable
{
    public function __construct(
        public string $subject,
        public string $message,
        public string $cure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            subject: $json['subject'] ?? '',
            message: $json['message'],
            cure: $json['cure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'subject' => $this->subject,
            'message' => $this->message,
            'cure' => $this->cure,
        ];
    }
}
