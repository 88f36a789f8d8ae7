<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A finding that is told as part of another. */
final readonly class Effect implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $kind,
        public string $title,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            kind: $json['kind'],
            title: $json['title'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'kind' => $this->kind,
            'title' => $this->title,
        ];
    }
}
