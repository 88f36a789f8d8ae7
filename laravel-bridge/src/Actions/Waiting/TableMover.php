<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Closure;
use Illuminate\Database\Query\Builder;
use Illuminate\Support\Carbon;
use QueenMonitor\Sources\Queues\Parking;
use QueenMonitor\Sources\Waiting\Lot;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Sources\Waiting\TableShelf;

/** A row keeps its id, and so its place. */
final readonly class TableMover implements Mover
{
    public function __construct(
        private TableShelf $shelf,
    ) {}

    public function sweep(State $state, Closure $pick, Closure $moved): void
    {
        foreach ($this->shelf->lots($state) as $lot) {
            $picked = $pick($lot);
            if ($picked === null) {
                return;
            }
            [$some, $move] = [$lot->only($picked[0]), $picked[1]];
            $count = $this->move($state, $some, $move);
            $moved($count, $move === Move::Hold && $count < count($some->ids) ? $this->heldOf($some) : $some, $move);
        }
    }

    public function dropHeld(Lot $lot): int
    {
        return $this->move(State::Held, $lot, Move::Remove);
    }

    private function move(State $state, Lot $lot, Move $move): int
    {
        $changes = match ($move) {
            Move::Hold => ['queue' => $this->shelf->queue . Parking::ENDING],
            Move::PutBack => ['queue' => $this->shelf->queue],
            Move::RunNow => ['queue' => $this->shelf->queue, 'available_at' => Carbon::now()->getTimestamp()],
            Move::Remove => null,
        };

        return (
            $lot->ids === []
                ? 0
                : $this->shelf->rows($state, static function (Builder $jobs) use ($lot, $changes): int {
                    $jobs->whereIntegerInRaw('id', $lot->ids);

                    return $changes === null ? $jobs->delete() : $jobs->update($changes);
                })
        );
    }

    private function heldOf(Lot $lot): Lot
    {
        $held = $this->shelf->rows(State::Held, static fn(Builder $jobs): array => $jobs
            ->whereIntegerInRaw('id', $lot->ids)
            ->pluck('id')
            ->all());

        return $lot->only(array_keys(array_intersect($lot->ids, array_map(intval(...), $held))));
    }
}
