<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class WaitingLine implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public string $class,
        /** @var list<string> */
        public array $tags,
        public ?string $dispatchedAt,
        public ?string $batchId,
        /** How many of that batch's jobs it and the rest of its chain are. */
        public int $batchJobs,
        public ?int $laterLinks,
        /** Why no action takes it. */
        public ?string $flaw,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            class: $json['class'],
            tags: $json['tags'],
            dispatchedAt: $json['dispatched_at'] ?? null,
            batchId: $json['batch_id'] ?? null,
            batchJobs: $json['batch_jobs'],
            laterLinks: $json['later_links'] ?? null,
            flaw: $json['flaw'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'class' => $this->class,
            'tags' => $this->tags,
            'dispatched_at' => $this->dispatchedAt,
            'batch_id' => $this->batchId,
            'batch_jobs' => $this->batchJobs,
            'later_links' => $this->laterLinks,
            'flaw' => $this->flaw,
        ];
    }
}
