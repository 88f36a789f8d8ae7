<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What the first sending was told. */
final readonly class FormAnswer implements \JsonSerializable
{
    public function __construct(
        public string $message,
        public ?string $actionId,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            message: $json['message'],
            actionId: $json['action_id'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'message' => $this->message,
            'action_id' => $this->actionId,
        ];
    }
}
