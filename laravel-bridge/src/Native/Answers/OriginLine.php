<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class OriginLine implements \JsonSerializable
{
    public function __construct(
        /** As in `route:POST /orders/{order}`, `command:import`, `schedule:NAME` or `job:CLASS`. */
        public ?string $name,
        public ?string $requestId,
        public ?string $traceId,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            name: $json['name'] ?? null,
            requestId: $json['request_id'] ?? null,
            traceId: $json['trace_id'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'name' => $this->name,
            'request_id' => $this->requestId,
            'trace_id' => $this->traceId,
        ];
    }
}
