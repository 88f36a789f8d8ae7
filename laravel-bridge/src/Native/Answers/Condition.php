<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Condition implements \JsonSerializable
{
    public function __construct(
        /** From a closed list for each kind of thing. */
        public string $state,
        /** The state for people. */
        public string $label,
        /** @var 'error'|'warning'|'ok'|'quiet' */
        public string $level,
        /** Why it is in that state, from a closed list. Null if nothing is wrong. */
        public ?string $cause,
        /** What shows it, in sentences. */
        public string $message,
        /** Empty if there is nothing to do. */
        public string $cure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            state: $json['state'],
            label: $json['label'],
            level: $json['level'],
            cause: $json['cause'] ?? null,
            message: $json['message'],
            cure: $json['cure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'state' => $this->state,
            'label' => $this->label,
            'level' => $this->level,
            'cause' => $this->cause,
            'message' => $this->message,
            'cure' => $this->cure,
        ];
    }
}
