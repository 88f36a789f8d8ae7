<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use QueenMonitor\Servers\Budget;

/** How long one look at the locks may search, and how many calls to servers it has made. */
final class SearchBudget
{
    public int $calls = 0;

    /** @param float $seconds For the cache, and as long again for the queues. */
    public function __construct(
        private readonly float $seconds,
    ) {}

    public function budget(): Budget
    {
        return new Budget($this->seconds);
    }
}
