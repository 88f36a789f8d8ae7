<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\FailuresReport;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\WorkersReport;

/** What a report has left out or taken together, in the same words for a terminal and a page. */
final class CapNotices
{
    public const CURE =
        'Count like queues under one name, as in QUEEN_MONITOR_QUEUE_GROUPS="tenant-*", '
            . 'or forget those that are gone with php artisan queen:prune.';

    /** @return list<string> */
    public static function ofJobs(JobsReport $jobs): array
    {
        $pastCap = self::pastSeriesCap($jobs->capped->withoutQueue, $jobs->capped->withoutClass);

        return array_values(array_filter([
            $jobs->countedUnder === null
                ? null
                : "That queue is counted in the group {$jobs->countedUnder}, so these figures are the whole group's.",
            $pastCap === null ? null : "{$pastCap} A filter by queue misses them. " . self::CURE,
        ]));
    }

    private static function pastSeriesCap(int $withoutQueue, int $withoutClass): ?string
    {
        $parts = array_filter([
            $withoutQueue === 0 ? null : Figures::some($withoutQueue, 'attempt') . ' kept the class but not the queue',
            $withoutClass === 0 ? null : Figures::some($withoutClass, 'attempt') . ' kept neither class nor queue',
        ]);

        return $parts === []
            ? null
            : 'Past the cap on series, attempts are counted under (other): ' . implode(', and ', $parts) . '.';
    }

    /** @return list<string> */
    public static function ofFailures(FailuresReport $failures): array
    {
        $leftOut = number_format($failures->repeatCrashersLeftOut);

        return array_values(array_filter([
            in_array('other', array_column($failures->groups, 'cause'), true)
                ? 'There are more causes than can be kept apart, so the least important are listed together as "other causes". php artisan queen:prune --class forgets those of a class.'
                : null,
            $failures->repeatCrashersLeftOut > 0
                ? "The jobs that killed more than one worker are too many to list: {$leftOut} left out."
                : null,
        ]));
    }

    /** @return list<string> */
    public static function ofWorkers(WorkersReport $workers): array
    {
        $leftOut = number_format($workers->leftOut);

        return (
            $workers->leftOut > 0
                ? ["A host has more workers than it can list: {$leftOut} left out. Their attempts are counted."]
                : []
        );
    }

    /** @return list<string> */
    public static function ofQueues(Fleet $fleet): array
    {
        $notice = 'More queues have been worked than can be remembered, so those idle longest may be missing from the list of queues. ';

        return $fleet->queuesCapped ? [$notice . self::CURE] : [];
    }
}
