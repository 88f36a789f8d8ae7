<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\BacklogReport;
use QueenMonitor\Native\Answers\QueueThen;
use QueenMonitor\Native\Answers\TenantShare;

/** What a backlog's report comes to, the same in a terminal and on a page. */
final class BacklogWords
{
    public const FROM_ATTEMPTS = 'Counted from the jobs that have run since, or wait still. One that was removed is not among them.';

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

    public static function tenants(BacklogReport $report): ?string
    {
        $share = static fn(TenantShare $own): string => "{$own->tenant} (" . Figures::count($own->jobs) . ')';

        return $report->tenants === []
            ? null
            : 'Tenants with the most pending: '
            . implode(', ', array_map($share, array_slice($report->tenants, 0, 5)))
            . '.';
    }

    public static function source(QueueThen $then): ?string
    {
        return $then->source === 'attempts' ? self::FROM_ATTEMPTS : null;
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
