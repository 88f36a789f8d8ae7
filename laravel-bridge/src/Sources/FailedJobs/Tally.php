<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use QueenMonitor\Sources\Left;
use QueenMonitor\Wording\Figures;

/** How many failed jobs match. */
final class Tally
{
    public int $jobs = 0;

    /** False if the time ran out, so that there may be more. */
    public bool $isWhole = true;

    /** Those of which it cannot be known whether they match. */
    public readonly Left $doubtful;

    /** @var list<int> What the rows so far have shown of their workers' time zones. */
    public array $otherOffsets = [];

    public function __construct()
    {
        $this->doubtful = new Left(fate: 'left out, since it is not sure that they match');
    }

    public function inWords(): string
    {
        return ($this->isWhole ? '' : 'At least ') . Figures::some($this->jobs, 'failed job');
    }
}
