<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** What a worker really runs with, which may differ from the configuration that a reader sees. */
readonly class WorkerStart implements \JsonSerializable
{
    public function __construct(
        public string $connection = '',
        /** @var list<string> In order of priority. */
        public array $queues = [],
        public string $name = '',
        /** Each job gets a process of its own. */
        public bool $once = false,
        /** It is `queue:listen`, which only starts those processes. */
        public bool $listens = false,
        public int $timeout = 0,
        public int $tries = 0,
        public int $maxJobs = 0,
        public int $maxTime = 0,
        public int $memoryLimitMb = 0,
        public ?int $retryAfter = null,
        public bool $afterCommit = false,
        /** Where it looks for the `queue:restart` signal, and what it found there when it started. */
        public string $cacheStore = '',
        public string $cacheDriver = '',
        public ?int $lastRestart = null,
        /** Its driver may wait for a job inside `pop()`, as Redis does with `block_for`. */
        public bool $blocks = false,
        public bool $isUnderHorizon = false,
        /** Whether `queen:stop` reaches its jobs, and whether their timeouts end a blocked call. */
        public bool $canStop = false,
        public bool $enforcesTimeouts = false,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'] ?? '',
            queues: $json['queues'] ?? [],
            name: $json['name'] ?? '',
            once: $json['once'] ?? false,
            listens: $json['listens'] ?? false,
            timeout: $json['timeout'] ?? 0,
            tries: $json['tries'] ?? 0,
            maxJobs: $json['max_jobs'] ?? 0,
            maxTime: $json['max_time'] ?? 0,
            memoryLimitMb: $json['memory_limit_mb'] ?? 0,
            retryAfter: $json['retry_after'] ?? null,
            afterCommit: $json['after_commit'] ?? false,
            cacheStore: $json['cache_store'] ?? '',
            cacheDriver: $json['cache_driver'] ?? '',
            lastRestart: $json['last_restart'] ?? null,
            blocks: $json['blocks'] ?? false,
            isUnderHorizon: $json['is_under_horizon'] ?? false,
            canStop: $json['can_stop'] ?? false,
            enforcesTimeouts: $json['enforces_timeouts'] ?? false,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queues' => $this->queues,
            'name' => $this->name,
            'once' => $this->once,
            'listens' => $this->listens,
            'timeout' => $this->timeout,
            'tries' => $this->tries,
            'max_jobs' => $this->maxJobs,
            'max_time' => $this->maxTime,
            'memory_limit_mb' => $this->memoryLimitMb,
            'retry_after' => $this->retryAfter,
            'after_commit' => $this->afterCommit,
            'cache_store' => $this->cacheStore,
            'cache_driver' => $this->cacheDriver,
            'last_restart' => $this->lastRestart,
            'blocks' => $this->blocks,
            'is_under_horizon' => $this->isUnderHorizon,
            'can_stop' => $this->canStop,
            'enforces_timeouts' => $this->enforcesTimeouts,
        ];
    }
}
