<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A living worker, with the options that it really runs with. */
final readonly class WorkerLine implements \JsonSerializable
{
    public function __construct(
        public string $host,
        public int $pid,
        public string $connection,
        /** @var list<string> In order of priority. */
        public array $queues,
        public string $name,
        /** Each job gets a process of its own. */
        public bool $once,
        /** It is `queue:listen`, which only starts those processes. */
        public bool $listens,
        public int $timeout,
        public int $tries,
        public int $maxJobs,
        public int $maxTime,
        public int $memoryLimitMb,
        public ?int $retryAfter,
        public bool $afterCommit,
        /** Where it looks for the `queue:restart` signal, and what it found there when it started. */
        public string $cacheStore,
        public string $cacheDriver,
        public ?int $lastRestart,
        /** Its driver may wait for a job inside `pop()`, as Redis does with `block_for`. */
        public bool $blocks,
        public bool $isUnderHorizon,
        /** Whether `queen:stop` reaches its jobs, and whether their timeouts end a blocked call. */
        public bool $canStop,
        public bool $enforcesTimeouts,
        public string $startedAt,
        public int $uptimeSeconds,
        /** As PHP counted it after its last attempt, which is what `--memory` is held against. */
        public ?int $memoryBytes,
        /** As the system counted it at the last heartbeat, also in the middle of a job. */
        public ?int $residentBytes,
        /** Null at a past moment, like `resident_bytes`. */
        public ?int $attempts,
        public ?string $release,
        /** Another living worker runs a later release. */
        public bool $isOutdated,
        /** As of its host's last heartbeat. */
        public ?RunningJob $job,
        /** @var list<string> Where that job is, once it has run for a second: `file:line function`, innermost first. */
        public array $stack,
        public ?Call $call,
        /** That job's events so far, from the same time on. */
        public ?StoryLine $story,
        /** The class that keeps making it larger. */
        public ?Leak $leak,
        /** Why its stack cannot be sampled. */
        public ?string $samplerFault,
        /** Unknown under `--once` and `queue:listen`, and for a worker of an earlier release. */
        public ?WorkerTime $time,
        /** The judge fills it in. */
        public Condition $condition,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            pid: $json['pid'],
            connection: $json['connection'],
            queues: $json['queues'],
            name: $json['name'],
            once: $json['once'],
            listens: $json['listens'],
            timeout: $json['timeout'],
            tries: $json['tries'],
            maxJobs: $json['max_jobs'],
            maxTime: $json['max_time'],
            memoryLimitMb: $json['memory_limit_mb'],
            retryAfter: $json['retry_after'] ?? null,
            afterCommit: $json['after_commit'],
            cacheStore: $json['cache_store'],
            cacheDriver: $json['cache_driver'],
            lastRestart: $json['last_restart'] ?? null,
            blocks: $json['blocks'],
            isUnderHorizon: $json['is_under_horizon'],
            canStop: $json['can_stop'],
            enforcesTimeouts: $json['enforces_timeouts'],
            startedAt: $json['started_at'],
            uptimeSeconds: $json['uptime_seconds'],
            memoryBytes: $json['memory_bytes'] ?? null,
            residentBytes: $json['resident_bytes'] ?? null,
            attempts: $json['attempts'] ?? null,
            release: $json['release'] ?? null,
            isOutdated: $json['is_outdated'],
            job: isset($json['job']) ? RunningJob::from($json['job']) : null,
            stack: $json['stack'],
            call: isset($json['call']) ? Call::from($json['call']) : null,
            story: isset($json['story']) ? StoryLine::from($json['story']) : null,
            leak: isset($json['leak']) ? Leak::from($json['leak']) : null,
            samplerFault: $json['sampler_fault'] ?? null,
            time: isset($json['time']) ? WorkerTime::from($json['time']) : null,
            condition: Condition::from($json['condition']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'host' => $this->host,
            'pid' => $this->pid,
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
            'started_at' => $this->startedAt,
            'uptime_seconds' => $this->uptimeSeconds,
            'memory_bytes' => $this->memoryBytes,
            'resident_bytes' => $this->residentBytes,
            'attempts' => $this->attempts,
            'release' => $this->release,
            'is_outdated' => $this->isOutdated,
            'job' => $this->job,
            'stack' => $this->stack,
            'call' => $this->call,
            'story' => $this->story,
            'leak' => $this->leak,
            'sampler_fault' => $this->samplerFault,
            'time' => $this->time,
            'condition' => $this->condition,
        ];
    }
}
