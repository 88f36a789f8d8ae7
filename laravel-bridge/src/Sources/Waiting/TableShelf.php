<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use Generator;
use Illuminate\Database\Query\Builder;
use Illuminate\Support\Carbon;
use QueenMonitor\Sources\Queues\Parking;
use stdClass;

final readonly class TableShelf implements Shelf
{
    /** @param Closure(Closure(Builder): mixed): mixed $withTable */
    public function __construct(
        private Closure $withTable,
        public string $queue,
    ) {}

    public function lots(State $state): Generator
    {
        [$now, $size, $after, $ahead] = [Carbon::now()->getTimestamp(), Lot::FIRST_SIZE, 0, 0];
        do {
            /** @var list<stdClass> $rows */
            $rows = $this->rows($state, static fn(Builder $jobs): array => (match ($state) {
                State::Pending => $jobs->where('available_at', '<=', $now),
                State::Delayed => $jobs->where('available_at', '>', $now),
                default => $jobs,
            })
                ->where('id', '>', $after)
                ->orderBy('id')
                ->limit($size)
                ->get(['id', 'payload', 'available_at'])
                ->all());
            $lot = new Lot(
                array_map(static fn(stdClass $row): string => (string) $row->payload, $rows),
                array_map(static fn(stdClass $row): int => (int) $row->available_at, $rows),
                array_map(static fn(stdClass $row): int => (int) $row->id, $rows),
                $ahead,
            );
            yield $lot;
            $isLast = count($rows) < $size;
            [$size, $after, $ahead] = [$lot->nextSize(), max([0, ...$lot->ids]), $ahead + count($rows)];
        } while (!$isLast);
    }

    /**
     * @template T
     * @param Closure(Builder): T $call Gets the rows that may be in that state.
     * @return T
     */
    public function rows(State $state, Closure $call): mixed
    {
        $queue = $this->queue . ($state === State::Held ? Parking::ENDING : '');

        /** @var T */
        return ($this->withTable)(static fn(Builder $table): mixed => $call(
            // A replica may not have a job yet.
            $table
                ->useWritePdo()
                ->where('queue', $queue)
                ->whereNull('reserved_at', not: $state === State::Reserved),
        ));
    }
}
