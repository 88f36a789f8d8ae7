<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Answers;

final readonly class WorkersReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<WorkerLine> */
        public array $workers,
        /** @var list<HostLine> */
        public array $hosts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            workers: array_map(WorkerLine::from(...), $json['workers']),
            hosts: array_map(HostLine::from(...), $json['hosts']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'workers' => $this->workers,
            'hosts' => $this->hosts,
        ];
    }
}
