<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Locks;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\Locks\HeldLocks;
use QueenMonitor\Sources\Locks\LockFacts;
use QueenMonitor\Sources\Locks\Locks;
use QueenMonitor\Sources\Locks\LockSnapshot;
use QueenMonitor\Wording\Figures;

/** The action that releases locks. An id stands for a key and its owner, so a lock that is taken anew is not released. */
final readonly class LockRelease
{
    public function __construct(
        private Container $container,
        private Locks $locks,
        private HeldLocks $held,
        private LockFacts $facts,
    ) {}

    public function plan(LockChoice $choice): Plan
    {
        return new Plan(
            'release_lock',
            self::subject($choice->locks),
            count($choice->locks),
            self::preview($choice),
            fn(Entry $entry): string => $this->release($choice->locks, $entry),
            $choice->refused,
        );
    }

    /** @param list<LockLine> $previewed */
    private function release(array $previewed, Entry $entry): string
    {
        // The question may have stood for long, so the evidence is gathered again.
        $survey = $this->locks->survey($this->container->make(Reports::class));
        [$present, $released] = [array_column($survey->report->locks, null, 'id'), []];
        foreach ($previewed as $lock) {
            $entry->keepCurrent();
            if ($entry->stoppedBy !== null) {
                break;
            }
            $now = $present[$lock->id] ?? null;
            $refusal = match (true) {
                $now === null => LockChoice::GONE,
                $now->state !== 'left' && $now->state !== $lock->state => $now->reason,
                default => $this->held->release($survey->held[$now->row]) ? null : LockChoice::GONE,
            };
            if ($refusal === null) {
                $released[] = $lock;
                $entry->countDone();
            } else {
                $entry->countLeft($lock->id, (string) $lock->class, $refusal);
            }
        }
        $this->facts->forget();

        return $released === [] ? 'No lock was released.' : 'Released ' . self::subject($released) . '.';
    }

    private static function preview(LockChoice $choice): Preview
    {
        $risks = implode(' ', array_unique(array_filter(array_column($choice->locks, 'risk'))));

        return new Preview(
            'Release ' . self::subject($choice->locks) . '?' . ($risks === '' ? '' : " {$risks}"),
            headers: ['Id', 'Class', 'Lock', 'State', 'Why'],
            rows: array_map(static fn(LockLine $lock): array => [
                $lock->id,
                $lock->class ?? Figures::UNKNOWN,
                trim(($lock->isUnique ? 'unique ' : 'overlap ') . $lock->name),
                LockSnapshot::BADGES[$lock->state]['label'],
                $lock->reason,
            ], $choice->locks),
            warnings: array_values(array_filter([
                $risks,
                ...$choice->refused->inWords(),
                $choice->isWhole ? null : LockSnapshot::CUT,
            ])),
        );
    }

    /**
     * The locks in words, without their names, which may hold arguments and are never stored.
     *
     * @param list<LockLine> $locks
     */
    private static function subject(array $locks): string
    {
        $classes = array_unique(array_map(
            static fn(LockLine $lock): string => $lock->class ?? 'an unknown class',
            $locks,
        ));
        $unsure = count(array_filter(array_column($locks, 'risk')));
        $of = count($classes) === 1 ? reset($classes) : count($classes) . ' classes';

        return count($locks) === 1
            ? ($locks[0]->isUnique ? 'a unique' : 'an overlap')
            . " lock of {$of}"
            . ($unsure === 0 ? '' : ' that may be in use')
            : Figures::some(count($locks), 'lock')
            . " of {$of}"
            . ($unsure === 0 ? '' : ", of which {$unsure} may be in use");
    }
}
