<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Text\Shell;

/** Searches queues, and stops as soon as it has a page. */
final class WaitingJobs
{
    /** @var ?Closure(int): mixed Is told how many jobs have been read. */
    public ?Closure $afterEach = null;

    public function __construct(
        private readonly Shelves $shelves,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @throws Unavailable If the filter is wrong.
     */
    public function find(
        Reports $reports,
        array $queues,
        Sought $sought,
        int $limit,
        int $skip = 0,
        ?Budget $budget = null,
    ): Found {
        [$sieve, $found] = [new Sieve($reports, $sought->filter), new Found()];
        foreach ($queues as $queue) {
            try {
                $isWhole = $this->search(
                    $sieve,
                    $queue,
                    $sought->states ?: State::WAITING,
                    $found,
                    $limit,
                    $skip,
                    $budget,
                );
            } catch (Unavailable $fault) {
                $found->gaps[] = "{$queue->name()} was not searched. {$fault->getMessage()}";

                continue;
            }
            if ($found->hasMore) {
                break;
            }
            if ($isWhole) {
                $found->searched[] = $queue->name();
            } else {
                $found->gaps[] =
                    "{$queue->name()} is too long to be searched to its end here. This has no time limit: "
                    . 'php artisan queen:waiting '
                    . Shell::word($queue->name());
            }
        }

        $found->hint = $found->jobs === [] ? WaitingWords::otherClasses($reports->chosen()->otherClasses) : null;

        return $found;
    }

    /**
     * @param list<State> $states
     * @return bool Whether it came to the end.
     * @throws Unavailable
     */
    private function search(
        Sieve $sieve,
        QueueFact $queue,
        array $states,
        Found $found,
        int $limit,
        int &$skip,
        ?Budget $budget,
    ): bool {
        $isWhole = true;
        $shelf = $this->shelves->of(new Target($queue->connection, $queue->queue));
        foreach ($states as $state) {
            foreach ($shelf->lots($state) as $lot) {
                $places = $sieve->sift($lot, 'match');
                [$places, $skip] = [array_slice($places, $skip), max(0, $skip - count($places))];
                $room = $limit - count($found->jobs);
                $this->add($sieve, $queue, $state, $lot, array_slice($places, 0, $room), $found);
                [$found->hasMore, $found->read] = [count($places) > $room, $found->read + count($lot->payloads)];
                value($this->afterEach, $found->read);
                if ($found->hasMore) {
                    return false;
                }
                // Each state gets its first lots even when the time is up. A short one needs no more.
                if ($lot->ahead > Lot::FIRST_SIZE && $budget?->isSpent() === true) {
                    $isWhole = false;
                    break;
                }
            }
        }

        return $isWhole;
    }

    /**
     * @param list<int> $places
     * @throws Unavailable
     */
    private function add(Sieve $sieve, QueueFact $queue, State $state, Lot $lot, array $places, Found $found): void
    {
        $isMoving = $places !== [] && $state === State::Pending && $queue->workers !== 0 && $queue->paused !== true;
        $pace = $isMoving
            ? $sieve->reports->queuePace(connection: $queue->connection, queue: $queue->queue)->perSecond
            : null;
        foreach ($sieve->describe($lot->only($places)) as $at => $line) {
            [$ahead, $dueAt] = [$lot->ahead + $places[$at], $lot->dueAt[$places[$at]] ?? 0];
            $found->firstPayload ??= $lot->payloads[$places[$at]];
            $found->jobs[] = new WaitingJob(
                $line,
                new Target($queue->connection, $queue->queue),
                $state,
                $state === State::Pending ? $ahead + 1 : null,
                $pace === null ? null : (int) ceil($ahead / $pace),
                $state !== State::Reserved && $dueAt > Carbon::now()->getTimestamp() ? $dueAt : null,
            );
        }
    }
}
