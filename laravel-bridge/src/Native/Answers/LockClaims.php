<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class LockClaims implements \JsonSerializable
{
    public function __construct(
        /** @var list<LockClaim> */
        public array $claims,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            claims: array_map(LockClaim::from(...), $json['claims']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'claims' => $this->claims,
        ];
    }
}
