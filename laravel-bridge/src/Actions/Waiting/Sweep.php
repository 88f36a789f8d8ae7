<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Left;
use QueenMonitor\Sources\Waiting\Lot;
use QueenMonitor\Sources\Waiting\RedisShelf;
use QueenMonitor\Sources\Waiting\Shelves;
use QueenMonitor\Sources\Waiting\Sieve;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Wording\Figures;
use Throwable;

/**
 * Carries out one order, a lot at a time. A job with a lock or a batch is held before those are settled, and deleted
 * after. So no worker can run it meanwhile, and if this process is killed it is still there to be removed.
 */
final readonly class Sweep
{
    public function __construct(
        private Shelves $shelves,
        private Debts $debts,
        private Deadline $deadline,
    ) {}

    public function plan(Order $order, Sieve $sieve, Preview $preview = new Preview('')): Plan
    {
        $steps = function (Entry $entry) use ($order, $sieve): string {
            $this->deadline->allow(INF);
            try {
                // Held jobs first, since a removal may hold more. Then delayed ones, since those become pending.
                foreach ([State::Held, State::Delayed, State::Pending] as $state) {
                    foreach ($order->parts as [$connection, $queue, $own, $isTurned]) {
                        if (
                            $own === $state->value
                            || $state === State::Pending && self::fallsDue($order, $connection, $queue, $own)
                        ) {
                            $this->sweep(
                                $order->move,
                                new Target($connection, $queue),
                                $state,
                                $isTurned,
                                $sieve,
                                $entry,
                            );
                        }
                    }
                }
            } finally {
                $entry->message = $order->move->result(Figures::some($entry->done, 'job'));
                rescue($entry->reports->forgetDepths(...), report: false);
            }

            return $entry->message;
        };

        return new Plan(
            $order->move->value,
            $order->subject,
            $order->count,
            $preview,
            $steps,
            new Left('job', 'left held'),
        );
    }

    /** A job that was delayed in the preview may have become pending, in a queue that had none to take. */
    private static function fallsDue(Order $order, string $connection, string $queue, string $state): bool
    {
        $ofQueue = array_filter(
            $order->parts,
            static fn(array $part): bool => [$part[0], $part[1]] === [$connection, $queue],
        );

        return (
            $order->move !== Move::RunNow
            && $state === State::Delayed->value
            && !in_array(State::Pending->value, array_column($ofQueue, 2), true)
        );
    }

    private function sweep(Move $move, Target $target, State $state, bool $isTurned, Sieve $sieve, Entry $entry): void
    {
        $shelf = $this->shelves->of($target);
        $mover = $shelf instanceof RedisShelf ? new RedisMover($shelf, $isTurned) : new TableMover($shelf);
        $pick = function (Lot $lot) use ($move, $state, $sieve, $entry): ?array {
            $entry->keepCurrent();
            if ($entry->stoppedBy !== null || ($entry->done + $entry->left->count) >= $entry->matched) {
                return null;
            }
            $places = $sieve->sift($lot, 'chosen');

            return match (true) {
                $move !== Move::Remove => [$places, $move],
                $state === State::Held => [
                    array_map(
                        static fn(int $at): int => $places[$at],
                        $this->settle($sieve, $lot->only($places), $entry),
                    ),
                    $move,
                ],
                default => [$places, self::hasDebts($sieve, $lot->only($places)) ? Move::Hold : $move],
            };
        };
        $mover->sweep($state, $pick, function (int $count, Lot $lot, Move $made) use (
            $move,
            $mover,
            $sieve,
            $entry,
        ): void {
            $entry->countDone(
                $made === $move ? $count : $mover->dropHeld($lot->only($this->settle($sieve, $lot, $entry))),
            );
        });
    }

    private static function hasDebts(Sieve $sieve, Lot $lot): bool
    {
        return in_array(true, array_map(Debts::mayHave(...), $sieve->describe($lot), $lot->payloads), true);
    }

    /** @return list<int> The places of those that owe nothing any more. */
    private function settle(Sieve $sieve, Lot $lot, Entry $entry): array
    {
        $settled = [];
        foreach ($sieve->describe($lot) as $at => $line) {
            try {
                $this->debts->settle($line, $lot->payloads[$at], $entry->by);
                $settled[] = $at;
            } catch (Throwable $fault) {
                $entry->countLeft(
                    $line->jobId,
                    $line->class,
                    'Its lock or batch could not be settled (' . Unanswered::quote($fault) . ').',
                );
            }
            $entry->keepCurrent();
        }

        return $settled;
    }
}
