<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ProfileExport implements \JsonSerializable
{
    public function __construct(
        public int $samples,
        public string $base64,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            samples: $json['samples'],
            base64: $json['base64'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'samples' => $this->samples,
            'base64' => $this->base64,
        ];
    }
}
