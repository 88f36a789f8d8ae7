<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\TopReport;
use QueenMonitor\Native\Answers\TopRow;
use QueenMonitor\Text\Csv;

/** What is said of the heaviest tags, the same in a terminal and on a page. */
final class TopWords
{
    public static function csv(TopReport $report): string
    {
        $row = static fn(TopRow $own): array => [
            $own->value,
            $own->attempts,
            $own->failed,
            $own->workerSeconds,
            $own->pending,
            $own->share,
            $own->wentWrong,
            $own->waitAvgMs,
            $own->waitMaxMs,
        ];

        return Csv::of([
            [
                'value',
                'attempts',
                'failed',
                'worker_seconds',
                'pending',
                'share',
                'went_wrong',
                'wait_avg_ms',
                'wait_max_ms',
            ],
            ...array_map($row, $report->rows),
        ]);
    }

    public static function basis(TopReport $report): string
    {
        $all =
            Figures::some($report->attempts, 'attempt')
            . ', which took '
            . Figures::duration(1000 * $report->workerSeconds);

        return "Shares are of all {$all}. Pending is as of now.";
    }

    /** @return list<string> */
    public static function notes(TopReport $report): array
    {
        return array_values(array_filter([
            $report->rangeNote,
            ...$report->notes,
            ...HistoryNotices::leftOut($report->coverage),
        ]));
    }
}
