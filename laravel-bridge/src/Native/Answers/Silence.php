<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Silence implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public ?string $kind,
        public ?string $queue,
        public ?string $class,
        public int $since,
        public int $until,
        public string $reason,
        public ?string $by,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            kind: $json['kind'] ?? null,
            queue: $json['queue'] ?? null,
            class: $json['class'] ?? null,
            since: $json['since'],
            until: $json['until'],
            reason: $json['reason'],
            by: $json['by'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'kind' => $this->kind,
            'queue' => $this->queue,
            'class' => $this->class,
            'since' => $this->since,
            'until' => $this->until,
            'reason' => $this->reason,
            'by' => $this->by,
        ];
    }
}
