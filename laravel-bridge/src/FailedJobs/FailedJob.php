<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

use JsonSerializable;
use QueenMonitor\Answers\FailedLine;

/** A failed job, and what the extension has made of it. */
final readonly class FailedJob implements JsonSerializable
{
    public function __construct(
        public Row $row,
        public FailedLine $line,
    ) {}

    /** In RFC 3339. Providers keep it in the application's time zone. */
    public function failedAt(): string
    {
        return gmdate('Y-m-d\TH:i:s\Z', (int) strtotime($this->row->failedAt));
    }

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
            'queue' => $this->row->queue,
            'failed_at' => $this->failedAt(),
            'exception' => $this->line->exception,
            'message' => $this->line->message,
            'group' => $this->line->group,
            'flaw' => $this->flaw(),
        ];
    }
}
