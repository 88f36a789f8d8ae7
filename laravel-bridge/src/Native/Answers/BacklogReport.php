<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class BacklogReport implements \JsonSerializable
{
    public function __construct(
        public string $connection,
        public string $queue,
        public Condition $condition,
        /** @var 'error'|'warning'|'ok'|'quiet' The condition's. */
        public string $level,
        public int $pending,
        public ?int $delayed,
        public ?int $reserved,
        public ?int $oldestWaitSeconds,
        public ?int $workers,
        /** @var list<ClassShare> Of the pending jobs, most first. */
        public array $classes,
        /** @var list<ClassShare> */
        public array $delayedClasses,
        /** @var list<ClassShare> */
        public array $reservedClasses,
        /** @var list<TenantShare> The ten with the most pending jobs. */
        public array $tenants,
        /** False if the driver does not show its jobs. */
        public bool $lookedInto,
        /** The classes are worked out from `looked_at` jobs, and not counted. */
        public bool $sampled,
        public int $lookedAt,
        public ?float $inPerMinute,
        /** Jobs that were processed or failed for good. */
        public ?float $outPerMinute,
        /** @var list<array{string, string}> The connection and name of each queue with pending jobs that its workers serve first. */
        public array $behind,
        /** @var 'empty'|'draining'|'not_draining'|'unknown' */
        public string $trend,
        /** The trend in a sentence. */
        public string $outlook,
        public ?int $drainSeconds,
        /** In all, to drain it in `within_seconds` while jobs go on arriving. */
        public ?int $workersNeeded,
        /** That in a sentence. */
        public ?string $staffing,
        public int $withinSeconds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            connection: $json['connection'],
            queue: $json['queue'],
            condition: Condition::from($json['condition']),
            level: $json['level'],
            pending: $json['pending'],
            delayed: $json['delayed'] ?? null,
            reserved: $json['reserved'] ?? null,
            oldestWaitSeconds: $json['oldest_wait_seconds'] ?? null,
            workers: $json['workers'] ?? null,
            classes: array_map(ClassShare::from(...), $json['classes']),
            delayedClasses: array_map(ClassShare::from(...), $json['delayed_classes']),
            reservedClasses: array_map(ClassShare::from(...), $json['reserved_classes']),
            tenants: array_map(TenantShare::from(...), $json['tenants']),
            lookedInto: $json['looked_into'],
            sampled: $json['sampled'],
            lookedAt: $json['looked_at'],
            inPerMinute: $json['in_per_minute'] ?? null,
            outPerMinute: $json['out_per_minute'] ?? null,
            behind: $json['behind'],
            trend: $json['trend'],
            outlook: $json['outlook'],
            drainSeconds: $json['drain_seconds'] ?? null,
            workersNeeded: $json['workers_needed'] ?? null,
            staffing: $json['staffing'] ?? null,
            withinSeconds: $json['within_seconds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'condition' => $this->condition,
            'level' => $this->level,
            'pending' => $this->pending,
            'delayed' => $this->delayed,
            'reserved' => $this->reserved,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'classes' => $this->classes,
            'delayed_classes' => $this->delayedClasses,
            'reserved_classes' => $this->reservedClasses,
            'tenants' => $this->tenants,
            'looked_into' => $this->lookedInto,
            'sampled' => $this->sampled,
            'looked_at' => $this->lookedAt,
            'in_per_minute' => $this->inPerMinute,
            'out_per_minute' => $this->outPerMinute,
            'behind' => $this->behind,
            'trend' => $this->trend,
            'outlook' => $this->outlook,
            'drain_seconds' => $this->drainSeconds,
            'workers_needed' => $this->workersNeeded,
            'staffing' => $this->staffing,
            'within_seconds' => $this->withinSeconds,
        ];
    }
}
