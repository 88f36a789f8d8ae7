<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use JsonSerializable;
use QueenMonitor\Native\Answers\JobRun;
use QueenMonitor\Native\Answers\LockLine;

/** The jobs that match a search, and run or wait now. */
final readonly class Present implements JsonSerializable
{
    /**
     * @param list<JobRun> $running
     * @param list<LockLine> $locks Unique locks that would swallow the dispatch of such a job.
     */
    public function __construct(
        public array $running,
        public Found $waiting,
        public array $locks,
    ) {}

    public function isEmpty(): bool
    {
        return $this->running === [] && $this->waiting->jobs === [];
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'running' => array_map(static fn(JobRun $run): array => [
                ...((array) $run->worker->job?->jsonSerialize()),
                'started_at' => $run->startedAt,
                'host' => $run->worker->host,
                'pid' => $run->worker->pid,
            ], $this->running),
            'waiting' => $this->waiting->jobs,
            'has_more' => $this->waiting->hasMore,
            'searched' => $this->waiting->searched,
            'gaps' => $this->waiting->gaps,
            'swallowing_locks' => array_map(static fn(LockLine $lock): array => [
                'id' => $lock->id,
                'class' => $lock->class,
                'state' => $lock->state,
            ], $this->locks),
        ];
    }
}
