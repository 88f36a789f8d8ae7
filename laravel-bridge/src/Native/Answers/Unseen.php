<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Unseen implements \JsonSerializable
{
    public function __construct(
        public string $title,
        public string $message,
        public string $cure,
        /** @var list<string> The names of those on which it is done. */
        public array $queues,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            title: $json['title'],
            message: $json['message'],
            cure: $json['cure'],
            queues: $json['queues'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'title' => $this->title,
            'message' => $this->message,
            'cure' => $this->cure,
            'queues' => $this->queues,
        ];
    }
}
