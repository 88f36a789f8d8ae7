<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\JobsReport;

/** What a number of attempts a minute is taken over. */
final class RateWords
{
    /** In the first minute it is a count, and no average. */
    public static function span(JobsReport $report): string
    {
        return $report->observedSeconds < 60 && $report->range === null
            ? 'so far in the first minute of counting'
            : 'on average over ' . Figures::seconds($report->observedSeconds);
    }
}
