<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Closure;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Waiting\Lot;
use QueenMonitor\Sources\Waiting\State;

/** Each move is one script or one statement, so a job is always in exactly one place. */
interface Mover
{
    /**
     * Goes through the jobs of one state. One that a worker has taken since it was read is left alone.
     *
     * @param Closure(Lot): ?array{list<int>, Move} $pick Gives places in the lot, or null to end.
     * @param Closure(int, Lot, Move): void $moved Is told how many were moved, and after a hold which.
     * @throws Unanswered
     */
    public function sweep(State $state, Closure $pick, Closure $moved): void;

    /**
     * Deletes jobs that the last move has held, and says how many were still there.
     *
     * @throws Unanswered
     */
    public function dropHeld(Lot $lot): int;
}
