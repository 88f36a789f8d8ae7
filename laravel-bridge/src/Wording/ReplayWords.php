<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\ReplayReport;

/** What is said of a replay, the same in a terminal and on a page. */
final class ReplayWords
{
    public static function reality(ReplayReport $replay): string
    {
        $replayed = Figures::some($replay->attempts, 'attempt') . ' became due ' . PeriodWords::of($replay) . '.';

        return $replay->longestWaitSeconds === null
            ? $replayed
            : "{$replayed} The longest wait was "
            . Figures::duration(1000 * $replay->longestWaitSeconds)
            . ', with up to '
            . Figures::count($replay->mostAtOnce)
            . ' running at once.';
    }

    /** @return list<string> */
    public static function notes(ReplayReport $replay): array
    {
        return array_values(array_filter([$replay->rangeNote, ...HistoryNotices::leftOut($replay->coverage)]));
    }
}
