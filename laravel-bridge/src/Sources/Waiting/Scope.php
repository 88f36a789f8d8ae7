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
     * The short ones first, so that a long one leaves them time.
     *
     * @param ?string $typed Null for all. A name without its connection takes the queue of that name on each.
     * @return array{list<QueueFact>, list<string>} With why a queue may be missing.
     * @throws Unavailable
     */
    public function of(Reports $reports, ?string $typed): array
    {
        $name = Str::trim($typed ?? '');
        if (str_contains($name, ':')) {
            return [[$this->named($reports, $name)], []];
        }
        [$facts, $queues] = [$this->report->gather($reports), []];
        foreach ($facts->queues as $queue) {
            $queues += $name === '' || $queue->queue === $name ? [$queue->name() => $queue] : [];
        }
        if ($name !== '' && $queues === []) {
            return [[$this->named($reports, $name)], []];
        }
        $size = static fn(QueueFact $queue): int => (int) $queue->pending + (int) $queue->delayed + (int) $queue->held;
        usort($queues, static fn(QueueFact $a, QueueFact $b): int => $size($a) <=> $size($b));

        return [
            $queues,
            $name === '' ? array_values(array_filter(array_column($facts->listings, 'reason'), is_string(...))) : [],
        ];
    }

    /** @throws Unavailable */
    private function named(Reports $reports, string $typed): QueueFact
    {
        $named = $this->identity->actual($this->backlogs->named($typed));
        $target = new Target($named->connection, Parking::origin($named->queue) ?? $named->queue);
        $queue = $this->backlogs->measure($reports, $target);

        // Only among all the queues does a mistyped name show.
        return $queue->isInUse() ? $queue : $this->backlogs->amongAll($reports, $target)[0];
    }
}
