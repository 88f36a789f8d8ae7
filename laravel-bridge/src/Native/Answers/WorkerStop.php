<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class WorkerStop implements \JsonSerializable
{
    public function __construct(
        public string $host,
        public int $pid,
        public string $connection,
        /** @var list<string> */
        public array $queues,
        public string $reason,
        /** The reason in words. */
        public string $label,
        /** It was asked for, by an option, a signal or `queue:restart`. */
        public bool $isRoutine,
        /** A kill leaves no time behind, so its time and uptime may be 10 seconds out. */
        public string $stoppedAt,
        public int $ageSeconds,
        public int $uptimeSeconds,
        public int $attempts,
        /** After its last attempt. */
        public int $memoryBytes,
        public ?string $release,
        /** Of the job that it died in, that timed out, or after which it held too much memory. */
        public ?string $jobClass,
        /** The class that kept making it larger. */
        public ?Leak $leak,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            host: $json['host'],
            pid: $json['pid'],
            connection: $json['connection'],
            queues: $json['queues'],
            reason: $json['reason'],
            label: $json['label'],
            isRoutine: $json['is_routine'],
            stoppedAt: $json['stopped_at'],
            ageSeconds: $json['age_seconds'],
            uptimeSeconds: $json['uptime_seconds'],
            attempts: $json['attempts'],
            memoryBytes: $json['memory_bytes'],
            release: $json['release'] ?? null,
            jobClass: $json['job_class'] ?? null,
            leak: isset($json['leak']) ? Leak::from($json['leak']) : null,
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
            'reason' => $this->reason,
            'label' => $this->label,
            'is_routine' => $this->isRoutine,
            'stopped_at' => $this->stoppedAt,
            'age_seconds' => $this->ageSeconds,
            'uptime_seconds' => $this->uptimeSeconds,
            'attempts' => $this->attempts,
            'memory_bytes' => $this->memoryBytes,
            'release' => $this->release,
            'job_class' => $this->jobClass,
            'leak' => $this->leak,
        ];
    }
}
