<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Its texts hold users' names, unescaped. Several may share an id. */
final readonly class DoctorFinding implements \JsonSerializable
{
    public function __construct(
        public string $id,
        /** @var 'error'|'warning'|'advice'|'ok' */
        public string $level,
        public string $title,
        public string $evidence,
        public string $cure,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            level: $json['level'],
            title: $json['title'],
            evidence: $json['evidence'],
            cure: $json['cure'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'level' => $this->level,
            'title' => $this->title,
            'evidence' => $this->evidence,
            'cure' => $this->cure,
        ];
    }
}
