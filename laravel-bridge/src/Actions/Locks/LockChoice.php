<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Locks;

use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Left;
use QueenMonitor\Sources\Locks\LockSnapshot;

/** Those of the locks that a person named which may be released. */
final readonly class LockChoice
{
    public const ALL_LEFT = 'left';

    public const GONE = 'No lock has that id any more. It may have been released, or have expired.';

    /** @param list<LockLine> $locks */
    private function __construct(
        public array $locks,
        public Left $refused,
        public bool $isWhole,
    ) {}

    /**
     * @return non-empty-list<string> Ids, or the word for all that are left.
     * @throws Unavailable
     */
    public static function parse(string $typed): array
    {
        $words = preg_split('/[\s,]+/', strtolower(Str::trim($typed)), flags: PREG_SPLIT_NO_EMPTY) ?: [];
        $isSound = $words !== [] && preg_grep('/^(left|[0-9a-f]{12})$/D', $words, PREG_GREP_INVERT) === [];

        return $isSound
            ? array_values(array_unique($words))
            : throw new Unavailable(
                'invalid',
                'Name the locks by their ids, such as 3f2a9c01d7e4, or say "left" for all that were left behind.',
            );
    }

    /**
     * @param list<string> $named As `parse()` gives them.
     * @param list<string> $risked The ids that may be released even if they are unsure.
     * @throws Unavailable If locks were named, and none of them may be released.
     */
    public static function of(LockSnapshot $survey, array $named, array $risked): self
    {
        $present = array_column($survey->report->locks, null, 'id');
        $left = in_array(self::ALL_LEFT, $named, true) ? array_column($survey->left(), 'id') : [];
        [$locks, $refused] = [[], new Left('lock', 'not released')];
        foreach (array_unique([...$left, ...array_diff($named, [self::ALL_LEFT])]) as $id) {
            $lock = $present[$id] ?? null;
            $states = in_array($id, $risked, true) ? ['left', 'unsure'] : ['left'];
            if ($lock !== null && in_array($lock->state, $states, true)) {
                $locks[] = $lock;
            } else {
                $refused->add($id, (string) $lock?->class, self::refusal($lock));
            }
        }
        if ($locks === [] && $refused->count > 0) {
            throw new Unavailable(
                'invalid',
                $refused->count === 1
                    ? "That lock was not released. {$refused->named[0]['reason']}"
                    : implode(' ', $refused->inWords()),
            );
        }

        return new self($locks, $refused, $left === [] && $locks !== [] || $survey->isWhole);
    }

    /** @return list<string> */
    public function ids(?string $state = null): array
    {
        $isMeant = static fn(LockLine $lock): bool => $state === null || $lock->state === $state;

        return array_column(array_filter($this->locks, $isMeant), 'id');
    }

    private static function refusal(?LockLine $lock): string
    {
        return match (true) {
            $lock === null => self::GONE,
            $lock->risk === null => $lock->reason,
            default => "{$lock->reason} {$lock->risk} To release it all the same, add --accept-risk, or confirm it on its page.",
        };
    }
}
