<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class DoctorReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<DoctorFinding> */
        public array $findings,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            findings: array_map(DoctorFinding::from(...), $json['findings']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'findings' => $this->findings,
        ];
    }
}
