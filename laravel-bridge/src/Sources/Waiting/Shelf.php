<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Generator;
use QueenMonitor\Servers\Unanswered;

/** Where one queue keeps its jobs. */
interface Shelf
{
    /**
     * In the order in which they would run. No job that stays where it is meanwhile is missed.
     *
     * @return Generator<int, Lot, null, void>
     * @throws Unanswered
     */
    public function lots(State $state): Generator;
}
