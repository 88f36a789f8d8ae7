<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ActionRecorded implements \JsonSerializable
{
    public function __construct(
        public string $id,
        /** Who has asked it to stop. */
        public ?string $stoppedBy,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            stoppedBy: $json['stopped_by'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'stopped_by' => $this->stoppedBy,
        ];
    }
}
