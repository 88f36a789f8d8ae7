<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** A queued job in Laravel's schedule. Times are seconds since 1970. */
readonly class ScheduledJob implements \JsonSerializable
{
    public function __construct(
        public string $class,
        /** Its cron expression and zone. */
        public string $expression,
        /** The last time that it should have been dispatched. Null if there is none, or that is not known. */
        public ?int $dueAt,
        /** From that time to the next. */
        public int $everySeconds,
        public int $delaySeconds,
        /** The scheduler's run of that minute has not ended, and may yet get to it. */
        public bool $isSchedulerBusy,
        public string $connection,
        public string $queue,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            expression: $json['expression'],
            dueAt: $json['due_at'] ?? null,
            everySeconds: $json['every_seconds'],
            delaySeconds: $json['delay_seconds'],
            isSchedulerBusy: $json['is_scheduler_busy'],
            connection: $json['connection'],
            queue: $json['queue'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'expression' => $this->expression,
            'due_at' => $this->dueAt,
            'every_seconds' => $this->everySeconds,
            'delay_seconds' => $this->delaySeconds,
            'is_scheduler_busy' => $this->isSchedulerBusy,
            'connection' => $this->connection,
            'queue' => $this->queue,
        ];
    }
}
