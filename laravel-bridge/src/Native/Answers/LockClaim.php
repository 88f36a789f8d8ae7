<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** A job that may hold a lock, or that a worker has taken. */
final readonly class LockClaim implements \JsonSerializable
{
    public function __construct(
        /** What the key of its lock would call it. Unset if no lock is held under any of its names. */
        public ?string $jobName,
        public string $class,
        /** Empty for a waiting job that names no lock, so that all those of a class make the same claim. */
        public string $jobId,
        /** The owner that its dispatch stamped, which is empty if that took no lock. */
        public ?string $stampedOwner,
        /** These two are from Laravel's context, if they are of a lock of its class. */
        public ?string $key,
        public ?string $owner,
        /** Another job dispatched it, so its context may be that job's. */
        public bool $hasParent,
        public bool $isReserved,
        public int $attempts,
        public ?int $retriedMs,
        public int $timeout,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobName: $json['job_name'] ?? null,
            class: $json['class'],
            jobId: $json['job_id'],
            stampedOwner: $json['stamped_owner'] ?? null,
            key: $json['key'] ?? null,
            owner: $json['owner'] ?? null,
            hasParent: $json['has_parent'],
            isReserved: $json['is_reserved'],
            attempts: $json['attempts'],
            retriedMs: $json['retried_ms'] ?? null,
            timeout: $json['timeout'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_name' => $this->jobName,
            'class' => $this->class,
            'job_id' => $this->jobId,
            'stamped_owner' => $this->stampedOwner,
            'key' => $this->key,
            'owner' => $this->owner,
            'has_parent' => $this->hasParent,
            'is_reserved' => $this->isReserved,
            'attempts' => $this->attempts,
            'retried_ms' => $this->retriedMs,
            'timeout' => $this->timeout,
        ];
    }
}
