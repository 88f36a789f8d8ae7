<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;

readonly class SoughtBatch implements \JsonSerializable
{
    public function __construct(
        public string $id = '',
        /** @var list<Answers\FoundJob> Each once, where it was seen last. */
        public array $jobs = [],
        /** @var list<string> Jobs that it lists as failed, and that were not among the failed by that id. */
        public array $takenIds = [],
        /** How many of those that it lists as failed were removed while they waited. */
        public int $removed = 0,
        /** The queues were searched too. */
        public bool $isSearched = false,
        /** Its counts changed meanwhile, so a job that was not found may have ended. */
        public bool $hasMoved = false,
        /** Where else its jobs may be, and why that is not known. */
        public ?string $doubt = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'] ?? '',
            jobs: array_map(Answers\FoundJob::from(...), $json['jobs'] ?? []),
            takenIds: $json['taken_ids'] ?? [],
            removed: $json['removed'] ?? 0,
            isSearched: $json['is_searched'] ?? false,
            hasMoved: $json['has_moved'] ?? false,
            doubt: $json['doubt'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'jobs' => $this->jobs,
            'taken_ids' => $this->takenIds,
            'removed' => $this->removed,
            'is_searched' => $this->isSearched,
            'has_moved' => $this->hasMoved,
            'doubt' => $this->doubt,
        ];
    }
}
