<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use QueenMonitor\Native\Requests\SampledJob;

/** Jobs from one queue, each with the number that it stands for. */
final class Sample
{
    /** A part of a queue with no more jobs than this is read whole. */
    public const WHOLE = 5000;

    /** @var list<SampledJob> */
    public array $jobs = [];

    public bool $isWhole = true;

    /** @param 'pending'|'delayed'|'reserved' $part */
    public function add(string $part, string $head, ?string $tail, float $weight): void
    {
        $this->jobs[] = new SampledJob(head: $head, tail: $tail, part: $part, weight: $weight);
        $this->isWhole = $this->isWhole && $weight <= 1;
    }
}
