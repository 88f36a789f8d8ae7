<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

readonly class Setup implements \JsonSerializable
{
    public function __construct(
        /** Its name and environment, in words. */
        public string $application,
        public ?string $whyNotCounting,
        /** @var ?array{int, int} The metrics token's length and the least that opens the endpoint, if metrics are on. */
        public ?array $tokenLengths,
        /** @var ?array{string, bool} The job log's channel, if one is named, and whether it is defined. */
        public ?array $logChannel,
        /** @var array{string, string} The default queue connection and its driver. */
        public array $queue,
        /** @var array{string, string} The default cache store and its driver. */
        public array $cache,
        /** @var ?array{string, string} The default mailer and its transport, if an alert goes by mail. */
        public ?array $mailer,
        public string $storeDriver,
        /** Why the store's figures could not be had just now, and the kind of that fault. */
        public ?Diagnosis $storeFault,
        public ?string $storeFaultKind,
        public ?HistoryState $history,
        public ?Diagnosis $historyFault,
        /** @var list<RedisMemory> */
        public array $redisServers,
        /** Whether `queen:check` is in the schedule. A web request does not load that, and cannot tell. */
        public ?bool $isScheduled,
        /** @var list<string> The alert routes that lead to people. */
        public array $routes,
        public bool $hasWrongRoute,
        /** @var list<string> The cache drivers that no other process can read. */
        public array $privateCacheDrivers,
        /** @var list<string> The connections whose workers obey no `queue:restart`. */
        public array $managedConnections,
        /** The time that `queue:restart` has left in the cache, or 0. */
        public int $lastRestart,
        public ?Diagnosis $cacheFault,
        public int $shutdownGraceSeconds,
        /** Null for a driver that is not checked. */
        public ?OldFailedJobs $failedJobs,
        /** @var list<Answers\Finding> The judge's. */
        public array $findings,
        public ?int $checkedAt = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            application: $json['application'],
            whyNotCounting: $json['why_not_counting'] ?? null,
            tokenLengths: $json['token_lengths'] ?? null,
            logChannel: $json['log_channel'] ?? null,
            queue: $json['queue'],
            cache: $json['cache'],
            mailer: $json['mailer'] ?? null,
            storeDriver: $json['store_driver'],
            storeFault: isset($json['store_fault']) ? Diagnosis::from($json['store_fault']) : null,
            storeFaultKind: $json['store_fault_kind'] ?? null,
            history: isset($json['history']) ? HistoryState::from($json['history']) : null,
            historyFault: isset($json['history_fault']) ? Diagnosis::from($json['history_fault']) : null,
            redisServers: array_map(RedisMemory::from(...), $json['redis_servers']),
            isScheduled: $json['is_scheduled'] ?? null,
            routes: $json['routes'],
            hasWrongRoute: $json['has_wrong_route'],
            privateCacheDrivers: $json['private_cache_drivers'],
            managedConnections: $json['managed_connections'],
            lastRestart: $json['last_restart'],
            cacheFault: isset($json['cache_fault']) ? Diagnosis::from($json['cache_fault']) : null,
            shutdownGraceSeconds: $json['shutdown_grace_seconds'],
            failedJobs: isset($json['failed_jobs']) ? OldFailedJobs::from($json['failed_jobs']) : null,
            findings: array_map(Answers\Finding::from(...), $json['findings']),
            checkedAt: $json['checked_at'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'application' => $this->application,
            'why_not_counting' => $this->whyNotCounting,
            'token_lengths' => $this->tokenLengths,
            'log_channel' => $this->logChannel,
            'queue' => $this->queue,
            'cache' => $this->cache,
            'mailer' => $this->mailer,
            'store_driver' => $this->storeDriver,
            'store_fault' => $this->storeFault,
            'store_fault_kind' => $this->storeFaultKind,
            'history' => $this->history,
            'history_fault' => $this->historyFault,
            'redis_servers' => $this->redisServers,
            'is_scheduled' => $this->isScheduled,
            'routes' => $this->routes,
            'has_wrong_route' => $this->hasWrongRoute,
            'private_cache_drivers' => $this->privateCacheDrivers,
            'managed_connections' => $this->managedConnections,
            'last_restart' => $this->lastRestart,
            'cache_fault' => $this->cacheFault,
            'shutdown_grace_seconds' => $this->shutdownGraceSeconds,
            'failed_jobs' => $this->failedJobs,
            'findings' => $this->findings,
            'checked_at' => $this->checkedAt,
        ];
    }
}
