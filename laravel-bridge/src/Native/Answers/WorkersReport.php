<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class WorkersReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<WorkerLine> */
        public array $workers,
        /** @var list<HostLine> */
        public array $hosts,
        /** @var list<SilentHost> Those that stopped reporting in the last hour, while they had workers. */
        public array $silentHosts,
        /** Of those that living workers run, the one that came into use last. */
        public ?string $release,
        /** Living workers past the number that one host can list. */
        public int $leftOut,
        /** @var list<WorkerStop> Of the last week, newest first. */
        public array $stops,
        public bool $stopsCapped,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            workers: array_map(WorkerLine::from(...), $json['workers']),
            hosts: array_map(HostLine::from(...), $json['hosts']),
            silentHosts: array_map(SilentHost::from(...), $json['silent_hosts']),
            release: $json['release'] ?? null,
            leftOut: $json['left_out'],
            stops: array_map(WorkerStop::from(...), $json['stops']),
            stopsCapped: $json['stops_capped'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'workers' => $this->workers,
            'hosts' => $this->hosts,
            'silent_hosts' => $this->silentHosts,
            'release' => $this->release,
            'left_out' => $this->leftOut,
            'stops' => $this->stops,
            'stops_capped' => $this->stopsCapped,
        ];
    }
}
