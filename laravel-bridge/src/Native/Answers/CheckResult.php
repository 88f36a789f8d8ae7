<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class CheckResult implements \JsonSerializable
{
    public function __construct(
        public Judgement $judgement,
        /** @var list<AlertMessage> */
        public array $messages,
        public KeptState $kept,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            judgement: Judgement::from($json['judgement']),
            messages: array_map(AlertMessage::from(...), $json['messages']),
            kept: KeptState::from($json['kept']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'judgement' => $this->judgement,
            'messages' => $this->messages,
            'kept' => $this->kept,
        ];
    }
}
