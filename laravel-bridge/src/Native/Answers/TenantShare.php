<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class TenantShare implements \JsonSerializable
{
    public function __construct(
        public string $tenant,
        public int $jobs,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            tenant: $json['tenant'],
            jobs: $json['jobs'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'tenant' => $this->tenant,
            'jobs' => $this->jobs,
        ];
    }
}
