<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class NoteWritten implements \JsonSerializable
{
    public function __construct(
        /** False if the note was no longer at the version given. */
        public bool $applied,
        public ?int $version,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            applied: $json['applied'],
            version: $json['version'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'applied' => $this->applied,
            'version' => $this->version,
        ];
    }
}
