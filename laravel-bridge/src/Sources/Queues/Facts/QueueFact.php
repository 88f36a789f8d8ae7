<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

use JsonSerializable;

/** One queue, or on the Queen driver one of its consumer groups. Null is unknown. */
final readonly class QueueFact implements JsonSerializable
{
    /**
     * @param ?string $error Why it could not be measured, which `$cure` mends.
     * @param list<array{string, string}> $workedAs Each connection and queue under which a worker takes these jobs.
     */
    public function __construct(
        public string $connection,
        public string $queue,
        public ?string $consumerGroup,
        public ?int $pending,
        public ?int $delayed,
        public ?int $running,
        public ?int $oldestWaitSeconds,
        public ?int $workers,
        public ?string $error,
        public ?string $cure,
        public ?bool $paused,
        public ?string $resumeCommand,
        public array $workedAs,
    ) {}

    public function name(): string
    {
        return "{$this->connection}:{$this->queue}";
    }

    /** @mago-expect analysis:too-few-arguments The properties are the constructor's parameters. */
    public function withUnknownWorkers(): self
    {
        return new self(...[...get_object_vars($this), 'workers' => null]);
    }

    /** By `queue:pause --all`, which cannot be undone for one queue. */
    public function isPausedWithAll(): bool
    {
        return str_starts_with((string) $this->resumeCommand, 'php artisan queue:resume --all');
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'consumer_group' => $this->consumerGroup,
            'pending' => $this->pending,
            'delayed' => $this->delayed,
            'running' => $this->running,
            'oldest_wait_seconds' => $this->oldestWaitSeconds,
            'workers' => $this->workers,
            'error' => $this->error,
            'cure' => $this->cure,
            'paused' => $this->paused,
            'resume_command' => $this->resumeCommand,
            'worked_as' => $this->workedAs,
        ];
    }
}
