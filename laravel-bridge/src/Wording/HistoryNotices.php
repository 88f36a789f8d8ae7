<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\HistoryCoverage;
use QueenMonitor\Native\Answers\HistoryReport;

/** What an answer of the history covers and what it lacks, in a terminal and on a page. */
final class HistoryNotices
{
    public static function covered(HistoryCoverage $coverage): string
    {
        if ($coverage->failuresSince === null) {
            return 'The history is empty. An attempt is in it some 10 seconds after it ends.';
        }
        $failures = LocalTime::format($coverage->failuresSince);
        $successes = LocalTime::format((string) $coverage->successesSince);
        $held = $failures === $successes
            ? "The history reaches back to {$failures}"
            : "The history has failures since {$failures}, and successes since {$successes}";

        $successDays = Figures::some($coverage->successDays, 'day');
        $failureDays = Figures::some($coverage->failureDays, 'day');
        $megabytes = number_format(intdiv($coverage->maxBytes, 1 << 20));

        return "{$held}. It keeps successes for {$successDays} and failures for {$failureDays}, within {$megabytes} MB.";
    }

    /** @return list<string> */
    public static function leftOut(HistoryCoverage $coverage): array
    {
        $notices = [];
        if ($coverage->onlyHost !== null) {
            $notices[] = "Search covers this host alone ({$coverage->onlyHost}). For the whole fleet, set QUEEN_MONITOR_DATABASE_CONNECTION to a PostgreSQL or MySQL connection.";
        }
        foreach ($coverage->sampled as $own) {
            $notices[] = $own->percentKept > 0
                ? "Only {$own->percentKept}% of the successes of {$own->class} are kept."
                : "The successes of {$own->class} are left out.";
        }

        return [...$notices, ...self::missing($coverage)];
    }

    /** @return list<string> What should be there and is not. */
    public static function missing(HistoryCoverage $coverage): array
    {
        $notices = $coverage->writeFault === null
            ? []
            : ["This host cannot write to the history. {$coverage->writeFault}"];
        foreach ($coverage->waiting as $own) {
            $when = self::between($own->from, $own->to);
            $notices[] = "Attempts of {$own->host} {$when} have not reached the history. They follow if that host still has them.";
        }
        foreach ($coverage->gaps as $gap) {
            [$attempts, $when] = [Figures::some($gap->attempts, 'attempt'), self::between($gap->from, $gap->to)];
            $notices[] = "{$attempts} of {$gap->host} {$when} will stay missing: its spool had no room for them.";
        }

        return $notices;
    }

    public static function none(HistoryReport $report): string
    {
        return $report->lookedBackTo === null && $report->lookedAheadTo === null
            ? 'No attempt matches.'
            : 'None of the attempts that were searched matches.';
    }

    public static function bound(HistoryReport $report): ?string
    {
        return $report->lookedBackTo === null
            ? null
            : 'This search looked at '
            . Figures::some($report->lookedAt, 'attempt')
            . ', back to '
            . LocalTime::format($report->lookedBackTo)
            . '. Older ones may match too.';
    }

    public static function boundAhead(HistoryReport $report): ?string
    {
        return $report->lookedAheadTo === null
            ? null
            : 'Any attempt that was still running at '
            . LocalTime::format($report->lookedAheadTo)
            . ' is left out: too many have ended since. To find it, search by its job or tag, or with no until.';
    }

    private static function between(string $from, string $to): string
    {
        return $from === $to
            ? 'at ' . LocalTime::format($from)
            : 'from ' . LocalTime::format($from) . ' to ' . LocalTime::format($to);
    }
}
