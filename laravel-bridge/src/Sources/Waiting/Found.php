<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use JsonSerializable;

/** One page of the jobs that a search has found in queues. */
final class Found implements JsonSerializable
{
    /** @var list<WaitingJob> */
    public array $jobs = [];

    public bool $hasMore = false;

    /** How many it has looked at. */
    public int $read = 0;

    /** @var list<string> The queues that were searched to their end, or were empty. */
    public array $searched = [];

    /** @var list<string> Why a job may have been missed. */
    public array $gaps = [];

    /** That the class which was typed is not among those that wait. */
    public ?string $hint = null;

    /** Of the first job. It never leaves the process. */
    public ?string $firstPayload = null;

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'jobs' => $this->jobs,
            'has_more' => $this->hasMore,
            'searched' => $this->searched,
            'gaps' => $this->gaps,
            'hint' => $this->hint,
        ];
    }
}
