<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A line under a group's count. */
final readonly class FailureDetail implements \JsonSerializable
{
    public function __construct(
        /** @var 'cause'|'message'|'place'|'match' */
        public string $about,
        /** Null if it holds for all. */
        public ?int $count,
        public string $text,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            about: $json['about'],
            count: $json['count'] ?? null,
            text: $json['text'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'about' => $this->about,
            'count' => $this->count,
            'text' => $this->text,
        ];
    }
}
