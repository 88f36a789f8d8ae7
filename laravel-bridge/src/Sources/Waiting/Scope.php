<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Illuminate\Support\Str;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Parking;
use QueenMonitor\Sources\Queues\QueueIdentity;
use QueenMonitor\Sources\Queues\QueueReport;

/** The queues that a search or an action goes through. */
final readonly class Scope
{
    public function __construct(
        private QueueReport $report,
        private Backlogs $backlogs,
        private QueueIdentity $identity,
    ) {}

    /**
     * The one that is named, or all, the short ones first so that a long one leaves them time.
     *
     * @return array{list<QueueFact>, list<string>} With why a queue may be missing.
     * @throws Unavailable
     */
    public function of(Reports $reports, ?string $typed): array
    {
        if (Str::trim($typed ?? '') !== '') {
            $named = $this->identity->actual($this->backlogs->named((string) $typed));
            $target = new Target($named->connection, Parking::origin($named->queue) ?? $named->queue);
            $queue = $this->backlogs->measure($reports, $target);

            // Only among all the queues does a mistyped name show.
            return [[$queue->isInUse() ? $queue : $this->backlogs->amongAll($reports, $target)[0]], []];
        }
        [$facts, $queues] = [$this->report->gather($reports), []];
        foreach ($facts->queues as $queue) {
            $queues[$queue->name()] ??= $queue;
        }
        $size = static fn(QueueFact $queue): int => (int) $queue->pending + (int) $queue->delayed + (int) $queue->held;
        usort($queues, static fn(QueueFact $a, QueueFact $b): int => $size($a) <=> $size($b));

        return [$queues, array_values(array_filter(array_column($facts->listings, 'reason'), is_string(...)))];
    }
}
