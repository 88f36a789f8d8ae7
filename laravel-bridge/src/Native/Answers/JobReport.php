<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class JobReport implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        public ?string $class,
        public ?string $dispatchedAt,
        /** @var list<string> */
        public array $tags,
        /** @var list<AttemptLine> In the order that they started. Those of Horizon's copies of the job are among them. */
        public array $attempts,
        /** It has more attempts than are listed, and the oldest are left out. */
        public bool $attemptsCut,
        /** The job that dispatched it, or that came before it in its chain. */
        public ?string $parentId,
        /** @var list<AttemptLine> The latest attempt of that job, of the one that dispatched that, and so on, as far as they are on record. */
        public array $ancestors,
        /** More came before the last of them. */
        public bool $ancestorsCut,
        public ?string $batchId,
        /** It has failed, and so many later links of its chain were therefore never dispatched. */
        public ?int $droppedLinks,
        /** @var list<AttemptLine> The latest attempt of each job that it dispatched and that has run, oldest first. */
        public array $children,
        public bool $childrenCut,
        /** Null if the history is off or cannot be read. Only attempts that went wrong lately are then known. */
        public ?HistoryCoverage $coverage,
        /** @var list<string> Why one of the two sources could not be read. */
        public array $unread,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            class: $json['class'] ?? null,
            dispatchedAt: $json['dispatched_at'] ?? null,
            tags: $json['tags'],
            attempts: array_map(AttemptLine::from(...), $json['attempts']),
            attemptsCut: $json['attempts_cut'],
            parentId: $json['parent_id'] ?? null,
            ancestors: array_map(AttemptLine::from(...), $json['ancestors']),
            ancestorsCut: $json['ancestors_cut'],
            batchId: $json['batch_id'] ?? null,
            droppedLinks: $json['dropped_links'] ?? null,
            children: array_map(AttemptLine::from(...), $json['children']),
            childrenCut: $json['children_cut'],
            coverage: isset($json['coverage']) ? HistoryCoverage::from($json['coverage']) : null,
            unread: $json['unread'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'class' => $this->class,
            'dispatched_at' => $this->dispatchedAt,
            'tags' => $this->tags,
            'attempts' => $this->attempts,
            'attempts_cut' => $this->attemptsCut,
            'parent_id' => $this->parentId,
            'ancestors' => $this->ancestors,
            'ancestors_cut' => $this->ancestorsCut,
            'batch_id' => $this->batchId,
            'dropped_links' => $this->droppedLinks,
            'children' => $this->children,
            'children_cut' => $this->childrenCut,
            'coverage' => $this->coverage,
            'unread' => $this->unread,
        ];
    }
}
