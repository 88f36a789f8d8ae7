<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** One supervisor's workers on one queue. */
final readonly class SupervisorPool implements \JsonSerializable
{
    public function __construct(
        public string $supervisor,
        public string $queue,
        public int $workers,
        public int $desired,
        public int $draining,
        public ?int $depth,
        public ?int $replicas,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            supervisor: $json['supervisor'],
            queue: $json['queue'],
            workers: $json['workers'],
            desired: $json['desired'],
            draining: $json['draining'],
            depth: $json['depth'] ?? null,
            replicas: $json['replicas'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'supervisor' => $this->supervisor,
            'queue' => $this->queue,
            'workers' => $this->workers,
            'desired' => $this->desired,
            'draining' => $this->draining,
            'depth' => $this->depth,
            'replicas' => $this->replicas,
        ];
    }
}
