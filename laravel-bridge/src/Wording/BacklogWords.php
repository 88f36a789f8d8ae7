<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\BacklogReport;

/** What a backlog's report comes to, the same in a terminal and on a page. */
final class BacklogWords
{
    public static function caveat(BacklogReport $report): ?string
    {
        return match (true) {
            !$report->lookedInto => 'This driver cannot be looked into, so what the queue holds is unknown.',
            $report->sampled => 'The classes are estimated from '
                . Figures::some($report->lookedAt, 'job')
                . ', sampled over the whole length of the queue.',
            default => null,
        };
    }

    /** @return array<array-key, array{int, int, int}> By class: the pending, the delayed and the reserved. */
    public static function byClass(BacklogReport $report): array
    {
        $rows = [];
        foreach ([$report->classes, $report->delayedClasses, $report->reservedClasses] as $column => $shares) {
            foreach ($shares as $share) {
                $rows[$share->class] ??= [0, 0, 0];
                $rows[$share->class][$column] = $share->jobs;
            }
        }

        /** @var array<array-key, array{int, int, int}> */
        return $rows;
    }
}
