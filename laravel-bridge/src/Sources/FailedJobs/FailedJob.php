<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use JsonSerializable;
use QueenMonitor\Native\Answers\FailedLine;

/** A failed job, and what the extension has made of it. */
final readonly class FailedJob implements JsonSerializable
{
    /** @param string $queue The name that it is shown and chosen by. */
    public function __construct(
        public Row $row,
        public FailedLine $line,
        public string $queue,
    ) {}

    /** Why it cannot be retried, as far as that shows without trying. */
    public function flaw(): ?string
    {
        return match (true) {
            $this->line->isDamaged => 'Its payload is damaged.',
            $this->row->isHuge() => 'Its payload is over 10 MB. queue:retry takes it, given enough memory.',
            default => null,
        };
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->row->id,
            'job_id' => $this->line->jobId,
            'class' => $this->line->class,
            'connection' => $this->row->connection,
            'queue' => $this->queue,
            'failed_at' => $this->line->failedAt,
            'failed_at_is_sure' => $this->line->isTimeSure,
            'exception' => $this->line->exception,
            'message' => $this->line->message,
            'group' => $this->line->group,
            'later_links' => $this->line->laterLinks,
            'flaw' => $this->flaw(),
        ];
    }
}
