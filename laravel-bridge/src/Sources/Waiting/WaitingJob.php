<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use JsonSerializable;
use QueenMonitor\Native\Answers\WaitingLine;
use QueenMonitor\Servers\Target;

final readonly class WaitingJob implements JsonSerializable
{
    /**
     * @param ?int $place Among the pending, from 1.
     * @param ?int $startsInSeconds At the queue's present pace.
     */
    public function __construct(
        public WaitingLine $line,
        public Target $target,
        public State $state,
        public ?int $place,
        public ?int $startsInSeconds,
        public ?int $dueAt,
    ) {}

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->line->jobId,
            'class' => $this->line->class,
            'connection' => $this->target->connection,
            'queue' => $this->target->queue,
            'state' => $this->state->value,
            'place' => $this->place,
            'starts_in_seconds' => $this->startsInSeconds,
            'due_at' => $this->dueAt === null ? null : gmdate('Y-m-d\TH:i:s\Z', $this->dueAt),
            'dispatched_at' => $this->line->dispatchedAt,
            'tags' => $this->line->tags,
            'batch_id' => $this->line->batchId,
            'later_links' => $this->line->laterLinks,
            'flaw' => $this->line->flaw,
        ];
    }
}
