<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\DepthReport;
use QueenMonitor\Native\Answers\FailuresReport;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\ProfileReport;
use QueenMonitor\Native\Answers\ReplayReport;
use QueenMonitor\Native\Answers\TopReport;

/** The time that a report took. */
final class PeriodWords
{
    /** "in the last 1h", or "from … to …". */
    public static function of(JobsReport|FailuresReport|ProfileReport|TopReport|ReplayReport|DepthReport $report): string
    {
        return $report->range->words ?? "in the last {$report->window}";
    }
}
