<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Http\Dashboard\Charts\DepthCharts;
use QueenMonitor\Native\Answers\AlertListing;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Answers\JudgedQueue;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** Reads what the charts of a queue, or of all queues, are drawn from. */
final readonly class QueueTimes
{
    private const MAX_INCIDENTS = 200;

    public function __construct(
        private Incidents $incidents,
    ) {}

    /**
     * Null while the store cannot be read.
     *
     * @param ?array{string, string} $queue Null for all.
     * @param list<QueueFact|JudgedQueue> $now As they are now.
     */
    public function of(PageContext $context, ?array $queue, array $now): ?DepthCharts
    {
        $waits = array_map(static fn(QueueFact|JudgedQueue $own): ?int => $own->pending === 0
            ? 0
            : $own->oldestWaitSeconds, $now);
        $oldest = in_array(null, $waits, true) ? null : (int) max([0, ...$waits]);
        $report = $context->reports->fleet() === null
            ? null
            : $context->reports->depths($context->period(), $queue, $oldest);
        $listing = $context->reports->through(
            fn(Reports $reports): AlertListing => $this->incidents->listing($reports, self::MAX_INCIDENTS),
        );
        $isOwn = static fn(IncidentLine $own): bool => $queue === null
            ? $own->queue !== null
            : [$own->connection, $own->queue] === $queue;
        $incidents = array_values(array_filter([...($listing->open ?? []), ...($listing->history ?? [])], $isOwn));

        return $report === null ? null : new DepthCharts($report, $incidents);
    }
}
