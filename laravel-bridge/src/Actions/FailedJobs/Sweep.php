<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\FailedJobs\Retrying\NotRetryable;
use QueenMonitor\Actions\FailedJobs\Retrying\Retrier;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\Left;
use QueenMonitor\Wording\Figures;

/** Carries out one order, a job at a time. A job that cannot be taken stays where it is, and stops no other. */
final class Sweep
{
    private float $nextPushAt = 0.0;

    public function __construct(
        private readonly FailedJobs $jobs,
        private readonly Retrier $retrier,
        private readonly Claims $claims,
        private readonly Deadline $deadline,
    ) {}

    /** @param ?Choice $choice Null if it was previewed in an earlier request. */
    public function plan(Order $order, ?Choice $choice = null): Plan
    {
        return new Plan(
            $order->action,
            $order->subject . ($order->perSecond === null ? '' : ", at {$order->perSecond} a second"),
            $order->selection->count,
            $choice?->preview() ?? new Preview(''),
            fn(Entry $entry): string => $this->run($order, $entry),
            $choice->left ?? new Left(),
        );
    }

    public static function result(string $action, int $done): string
    {
        return ($action === 'retry' ? 'Retried ' : 'Discarded ') . Figures::some($done, 'job') . '.';
    }

    private function run(Order $order, Entry $entry): string
    {
        $this->deadline->allow(INF);
        try {
            $this->takeAll($order, $entry);
        } finally {
            $entry->message = self::result($order->action, $entry->done);
            if (self::isClaimed($order)) {
                $this->claims->release($order->selection);
            }
        }

        return $entry->message;
    }

    private function takeAll(Order $order, Entry $entry): void
    {
        $source = $this->jobs->source();
        foreach ($this->jobs->selected($entry->reports, $order->selection) as $lot) {
            $claimed = $order->action === 'discard' ? $this->claims->obstacles($entry->reports, $source, $lot) : [];
            $entry->keepCurrent();
            foreach ($lot as $job) {
                $this->waitForTurn($order, $entry);
                if ($entry->stoppedBy !== null) {
                    return;
                }
                array_key_exists($job->row->id, $claimed)
                    ? $entry->countLeft($job->row->id, $job->line->class, $claimed[$job->row->id])
                    : $this->take($job, $order, $entry);
            }
        }
    }

    private function take(FailedJob $job, Order $order, Entry $entry): void
    {
        try {
            $isOurs = $order->action === 'retry'
                ? $this->retrier->retry($job)
                : $this->jobs->source()->take($job->row, static function (): void {});
        } catch (NotRetryable $unfit) {
            $entry->countLeft($job->row->id, $job->line->class, $unfit->getMessage());

            return;
        }
        $isOurs ? $entry->countDone() : $entry->gone++;
        if ($isOurs && $order->perSecond !== null) {
            // Time that was lost is not made up for with a burst.
            $this->nextPushAt = max($this->nextPushAt, Budget::now() - 0.01) + (1 / $order->perSecond);
        }
    }

    private function waitForTurn(Order $order, Entry $entry): void
    {
        while (true) {
            $entry->keepCurrent();
            if (self::isClaimed($order)) {
                $this->claims->hold($entry, $order->selection);
            }
            $seconds = $this->nextPushAt - Budget::now();
            if ($seconds <= 0 || $entry->stoppedBy !== null) {
                return;
            }
            usleep(max(0, (int) (min($seconds, 0.5) * 1e6)));
        }
    }

    private static function isClaimed(Order $order): bool
    {
        return $order->action === 'retry' && $order->selection->count > 1;
    }
}
