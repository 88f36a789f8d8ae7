<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\FoundJob;
use QueenMonitor\Native\Answers\FoundJobs;
use QueenMonitor\Native\Requests\SoughtBatch;

/** What one search has found so far of some batches' jobs. */
final class SoughtJobs
{
    /** Starts the id under which a batch lists a job that was removed while it waited. */
    public const REMOVED = 'removed:';

    /** They are all handed to the judge. */
    private const MAX_JOBS = 10_000;

    /** @var array<string, array<string, true>> By batch: the jobs that it lists as failed, and that are not. */
    public array $taken = [];

    /** @var array<string, int> By batch. */
    public array $removed = [];

    /** @var array<string, true> */
    public array $searched = [];

    /** @var array<string, true> */
    public array $moved = [];

    /** @var array<string, array<string, FoundJob>> */
    private array $jobs = [];

    /** @var array<string, int> By batch: how many of its jobs those are, with their chains. */
    private array $held = [];

    /** @var array<string, string> */
    private array $doubts = [];

    private int $count = 0;

    /** @param array<string, BatchLine> $batches The unfinished ones, by id. */
    public function __construct(
        public readonly array $batches,
        public readonly float $seconds,
    ) {}

    /** @param list<string> $ids The batches that were looked for. */
    public function add(FoundJobs $found, array $ids): void
    {
        foreach ($found->jobs as $job) {
            $before = $this->jobs[$job->batchId][$job->jobId] ?? null;
            if ($before === null) {
                $this->held[$job->batchId] = ($this->held[$job->batchId] ?? 0) + ($job->jobs ?? 1);
                $this->count++;
            }
            // The last reading of a job stands, but only the first knows that its batch lists it.
            if ($before?->place !== 'failed' || $job->place !== 'failed') {
                $this->jobs[$job->batchId][$job->jobId] = $job;
            }
        }
        if ($found->isUnsure) {
            $this->doubt($ids, 'Some payloads do not show which batch their job is in.');
        }
    }

    /** @param list<string> $ids The first doubt about each stands. */
    public function doubt(array $ids, string $reason): void
    {
        $this->doubts += array_fill_keys($ids, $reason);
    }

    public function isFull(): bool
    {
        return $this->count >= self::MAX_JOBS;
    }

    /** @return list<string> The batches that are searched for, and of which a job has not been found yet. */
    public function incomplete(): array
    {
        return array_values(array_filter(array_map(strval(...), array_keys($this->searched)), $this->lacksJobs(...)));
    }

    /** @return list<string> Those of them whose jobs would have been found, were they in a queue. */
    public function missing(): array
    {
        return array_values(array_diff($this->incomplete(), array_keys($this->doubts)));
    }

    public function lacksJobs(string $id): bool
    {
        return (
            (($this->held[$id] ?? 0) + ($this->removed[$id] ?? 0))
            < ($this->batches[$id]->pending + $this->batches[$id]->failed)
        );
    }

    /** @return list<SoughtBatch> */
    public function forJudge(): array
    {
        return array_map(
            fn(BatchLine $batch): SoughtBatch => new SoughtBatch(
                id: $batch->id,
                jobs: array_values($this->jobs[$batch->id] ?? []),
                takenIds: array_map(strval(...), array_keys($this->taken[$batch->id] ?? [])),
                removed: $this->removed[$batch->id] ?? 0,
                isSearched: $this->searched[$batch->id] ?? false,
                hasMoved: $this->moved[$batch->id] ?? false,
                doubt: $this->doubts[$batch->id] ?? null,
            ),
            array_values($this->batches),
        );
    }
}
