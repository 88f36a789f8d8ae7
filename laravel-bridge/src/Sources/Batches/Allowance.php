<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use QueenMonitor\Servers\Budget;

/** The time for one step of a search. A little work is done however slow the host is, so that its answer is steady. */
final class Allowance
{
    private const LEAST_CALLS = 20;

    private const LEAST_JOBS = 2500;

    private readonly Budget $budget;

    private int $calls = 0;

    private int $jobs = 0;

    public function __construct(float $seconds)
    {
        $this->budget = new Budget($seconds);
    }

    public function spend(int $jobs): void
    {
        $this->calls++;
        $this->jobs += $jobs;
    }

    public function isSpent(): bool
    {
        return ($this->calls >= self::LEAST_CALLS || $this->jobs >= self::LEAST_JOBS) && $this->budget->isSpent();
    }
}
