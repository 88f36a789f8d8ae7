<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Supervisors implements \JsonSerializable
{
    public function __construct(
        /** @var list<SupervisorInstance> */
        public array $instances,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            instances: array_map(SupervisorInstance::from(...), $json['instances']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'instances' => $this->instances,
        ];
    }
}
