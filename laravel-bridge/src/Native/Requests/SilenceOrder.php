<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A silence as it was typed. */
readonly class SilenceOrder implements \JsonSerializable
{
    public function __construct(
        public ?string $kind = null,
        public ?string $queue = null,
        public ?string $class = null,
        public string $duration = '',
        public string $reason = '',
        public ?string $by = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            kind: $json['kind'] ?? null,
            queue: $json['queue'] ?? null,
            class: $json['class'] ?? null,
            duration: $json['duration'] ?? '',
            reason: $json['reason'] ?? '',
            by: $json['by'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'kind' => $this->kind,
            'queue' => $this->queue,
            'class' => $this->class,
            'duration' => $this->duration,
            'reason' => $this->reason,
            'by' => $this->by,
        ];
    }
}
