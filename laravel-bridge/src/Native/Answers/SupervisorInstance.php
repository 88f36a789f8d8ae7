<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** One running copy of Queen's supervisor. */
final readonly class SupervisorInstance implements \JsonSerializable
{
    public function __construct(
        public string $instanceId,
        public string $hostname,
        public string $state,
        public bool $live,
        public int $heartbeatAgeSeconds,
        public int $shutdownGrace,
        /** @var list<Supervisor> */
        public array $supervisors,
        /** @var list<SupervisorPool> */
        public array $pools,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            instanceId: $json['instance_id'],
            hostname: $json['hostname'],
            state: $json['state'],
            live: $json['live'],
            heartbeatAgeSeconds: $json['heartbeat_age_seconds'],
            shutdownGrace: $json['shutdown_grace'],
            supervisors: array_map(Supervisor::from(...), $json['supervisors']),
            pools: array_map(SupervisorPool::from(...), $json['pools']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'instance_id' => $this->instanceId,
            'hostname' => $this->hostname,
            'state' => $this->state,
            'live' => $this->live,
            'heartbeat_age_seconds' => $this->heartbeatAgeSeconds,
            'shutdown_grace' => $this->shutdownGrace,
            'supervisors' => $this->supervisors,
            'pools' => $this->pools,
        ];
    }
}
