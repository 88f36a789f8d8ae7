<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class SentForm implements \JsonSerializable
{
    public function __construct(
        public bool $isFirst,
        /** Null while the first is being carried out. */
        public ?FormAnswer $answer,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            isFirst: $json['is_first'],
            answer: isset($json['answer']) ? FormAnswer::from($json['answer']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'is_first' => $this->isFirst,
            'answer' => $this->answer,
        ];
    }
}
