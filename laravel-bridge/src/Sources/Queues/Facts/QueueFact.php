<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Facts;

use QueenMonitor\Native\Requests\MeasuredQueue;

/** One queue, or on the Queen driver one of its consumer groups. Null is unknown. */
final readonly class QueueFact extends MeasuredQueue
{
    public function name(): string
    {
        return "{$this->connection}:{$this->queue}";
    }

    /** @mago-expect analysis:too-few-arguments The properties are the constructor's parameters. */
    public function withUnknownWorkers(): self
    {
        return new self(...[...get_object_vars($this), 'workers' => null]);
    }

    /** It holds a job, or a worker serves it. */
    public function isInUse(): bool
    {
        return array_filter([$this->pending, $this->delayed, $this->running, $this->held, $this->workers]) !== [];
    }

    /** By `queue:pause --all`, which cannot be undone for one queue. */
    public function isPausedWithAll(): bool
    {
        return str_starts_with((string) $this->resumeCommand, 'php artisan queue:resume --all');
    }
}
