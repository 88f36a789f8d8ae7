<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Closure;
use Illuminate\Database\Query\Builder;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Native\Answers\Chosen;
use QueenMonitor\Native\Answers\ChosenShare;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Waiting\Shelf;
use QueenMonitor\Sources\Waiting\Shelves;
use QueenMonitor\Sources\Waiting\Sieve;
use QueenMonitor\Sources\Waiting\Sought;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Sources\Waiting\TableShelf;
use QueenMonitor\Sources\Waiting\WaitingWords;
use QueenMonitor\Wording\Figures;

/** Reads the queues once, and notes each job that an action would take. */
final class Chooser
{
    private const MAX_ROWS = 15;

    /** @var ?Closure(int): mixed Is told how many jobs have been read. */
    public ?Closure $afterEach = null;

    private int $read = 0;

    public function __construct(
        private readonly Shelves $shelves,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @param list<string> $gaps Why a queue may be missing.
     * @throws Unavailable
     */
    public function choose(
        Reports $reports,
        Move $move,
        array $queues,
        array $gaps,
        Sought $sought,
        ?Budget $budget = null,
    ): Choice {
        [$states, $sieve] = [self::states($move, $sought), new Sieve($reports, $sought->filter)];
        [$parts, $names, $counts, $isWhole] = [[], [], [], $gaps === []];
        foreach ($queues as $queue) {
            try {
                $shelf = $this->shelves->of(new Target($queue->connection, $queue->queue));
            } catch (Unavailable $fault) {
                $gaps[] = count($queues) === 1 ? throw $fault : "{$queue->name()} is left out. {$fault->getMessage()}";
                $isWhole = false;

                continue;
            }
            foreach ($states as $state) {
                [$count, $isDeep, $isAll] = $this->chooseIn($sieve, $shelf, $state, $budget);
                $isWhole = $isWhole && $isAll;
                $gaps[] = $isAll
                    ? null
                    : "The search of {$queue->name()} ran out of time, so more may match. php artisan queen:waiting has no time limit.";
                if ($count > 0) {
                    $parts[] = [$queue->connection, $queue->queue, $state->value, $isDeep];
                    [$names[$queue->name()], $counts[$state->value]] = [true, ($counts[$state->value] ?? 0) + $count];
                    $gaps[] = $isDeep ? self::turning($queue->name()) : self::sqlite($shelf);
                }
            }
        }
        [$chosen, $where] = [
            $reports->chosen(),
            $names === [] ? '' : WaitingWords::some(array_map(strval(...), array_keys($names))),
        ];
        $warnings = array_values(array_unique(array_filter([
            WaitingWords::otherClasses($chosen->otherClasses),
            ...self::effects($move, $chosen),
            ...$gaps,
        ])));
        $shares = implode(', ', array_map(
            static fn(string $state, int $count): string => number_format($count) . " {$state}",
            array_keys($counts),
            $counts,
        ));
        $preview = new Preview(
            $move->question(Figures::some($chosen->jobs, 'job')),
            $chosen->jobs === 0
                ? [
                    'No '
                        . State::inWords($states)
                        . " job matches ({$sought->inWords()}) on "
                        . WaitingWords::some(
                            array_map(static fn(QueueFact $queue): string => $queue->name(), $queues) ?: ['any queue'],
                        )
                        . '.',
                ]
                : [Figures::some($chosen->jobs, 'job') . " on {$where} ({$shares}).", $move->effect()],
            ['Class', 'Jobs'],
            array_map(static fn(ChosenShare $class): array => [
                $class->name,
                number_format($class->jobs),
            ], $chosen->classes),
            $warnings,
        );

        return new Choice(
            new Order($move, $parts, $chosen->jobs, "{$sought->inWords()} on {$where}"),
            $sieve,
            $chosen,
            $preview,
            $isWhole,
        );
    }

    /**
     * @return list<State>
     * @throws Unavailable
     */
    private static function states(Move $move, Sought $sought): array
    {
        $states = array_values(array_filter($move->states(), static fn(State $own): bool => in_array(
            $own,
            $sought->states,
            true,
        )));

        return (
            $sought->states === []
                ? $move->usualStates()
                : (
                    $states
                    ?: throw new Unavailable(
                        'invalid',
                        "\"{$move->label()}\" is for jobs that are " . State::inWords($move->states()) . '.',
                    )
                )
        );
    }

    /**
     * @return array{int, bool, bool} How many, whether one lies too deep to be cut out, and whether those are all.
     * @throws Unavailable
     */
    private function chooseIn(Sieve $sieve, Shelf $shelf, State $state, ?Budget $budget): array
    {
        [$count, $depth] = [0, 0];
        foreach ($shelf->lots($state) as $lot) {
            $some = count($sieve->sift($lot, 'choose'));
            $depth = max($depth, $some === 0 ? 0 : min($lot->ahead - $count, $lot->behind));
            [$count, $this->read] = [$count + $some, $this->read + count($lot->payloads)];
            value($this->afterEach, $this->read);
            if ($lot->ahead > 0 && $budget?->isSpent() === true) {
                return [$count, $depth > RedisMover::MAX_DEPTH, false];
            }
        }

        return [$count, $depth > RedisMover::MAX_DEPTH, true];
    }

    /** @return list<?string> */
    private static function effects(Move $move, Chosen $chosen): array
    {
        $ofBatch = static fn(ChosenShare $batch): string => match ($move) {
            Move::Remove => "The batch {$batch->name} counts "
                . Figures::some($batch->jobs, 'job')
                . ' as failed. That runs its callbacks, and cancels it unless it allows failures.',
            Move::Hold => "The batch {$batch->name} cannot end until its "
                . Figures::some($batch->jobs, 'job')
                . ' are put back.',
            default => "The batch {$batch->name} has " . Figures::some($batch->jobs, 'job') . ' among them.',
        };
        $links = Figures::some($chosen->laterLinks, 'later link') . ' of ' . Figures::some($chosen->chains, 'chain');

        return [
            ...array_map($ofBatch, array_slice($chosen->batches, 0, self::MAX_ROWS)),
            count($chosen->batches) > self::MAX_ROWS
                ? 'So it is for ' . (count($chosen->batches) - self::MAX_ROWS) . ' more batches.'
                : null,
            $chosen->isCut ? 'There are more classes or batches than are named here.' : null,
            match ($chosen->laterLinks === 0 ? null : $move) {
                Move::Remove => "{$links} will never run.",
                Move::Hold => "{$links} will wait too.",
                default => null,
            },
            ...array_map(
                static fn(ChosenShare $flaw): string => (
                    Figures::some($flaw->jobs, 'job') . " left in place: {$flaw->name}"
                ),
                $chosen->flaws,
            ),
        ];
    }

    private static function turning(string $queue): string
    {
        return "{$queue} is too long for its order to be promised. It is turned once round, and meanwhile newer jobs may get ahead of older ones.";
    }

    private static function sqlite(Shelf $shelf): ?string
    {
        $isRisky = static function (Builder $jobs): bool {
            /** @var \Illuminate\Database\Connection $database */
            $database = $jobs->getConnection();

            return (
                $database->getDriverName() === 'sqlite'
                && strtoupper((string) $database->getConfig('transaction_mode')) !== 'IMMEDIATE'
            );
        };

        return $shelf instanceof TableShelf && $shelf->rows(State::Pending, $isRisky)
            ? "On SQLite any write can make a worker fail the job that it is taking just then. Pause the queue first, or set the connection's transaction_mode to IMMEDIATE."
            : null;
    }
}
