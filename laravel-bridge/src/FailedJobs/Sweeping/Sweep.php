<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use Closure;
use QueenMonitor\Actions\Entry;
use QueenMonitor\FailedJobs\FailedJob;
use QueenMonitor\FailedJobs\FailedJobs;
use QueenMonitor\FailedJobs\Purpose;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Text\Figures;
use Throwable;

/** Carries out one order, a job at a time. A job that cannot be taken stays where it is, and stops no other. */
final class Sweep
{
    private const MAX_REASONS = 20;

    private const MAX_NAMED = 100;

    /** @var list<array{id: string, class: string, reason: string}> The first of those that were skipped. */
    public array $skipped = [];

    /** Someone else retried or discarded these meanwhile. */
    public int $gone = 0;

    /** Why it ended early. */
    public ?string $fault = null;

    /** @var array<string, int> */
    private array $reasons = [];

    private float $nextPushAt = 0.0;

    public function __construct(
        private readonly FailedJobs $jobs,
        private readonly Retrier $retrier,
        private readonly Deadline $deadline,
    ) {}

    /** @param ?Closure(): mixed $afterEach */
    public function run(Reports $reports, Order $order, Entry $entry, ?Closure $afterEach = null): void
    {
        $this->deadline->allow(INF);
        try {
            foreach ($this->jobs->lots($reports, $order->filter, $order->upTo, Purpose::Act) as $lot) {
                $entry->keepCurrent();
                foreach ($lot as $job) {
                    $this->waitForTurn($entry);
                    if ($entry->stoppedBy !== null) {
                        break 2;
                    }
                    $this->take($job, $order, $entry);
                    value($afterEach);
                }
            }
        } catch (Throwable $fault) {
            $this->fault = $fault instanceof Unavailable
                ? $fault->getMessage()
                : 'The failed jobs could not be changed (' . Unanswered::quote($fault) . ').';
        }
        $this->end($entry);
    }

    private function end(Entry $entry): void
    {
        $isWhole = $this->fault === null && $entry->stoppedBy === null;
        if ($isWhole) {
            $entry->matched = max((int) $entry->matched, $entry->done + $entry->skipped + $this->gone);
            $this->gone = $entry->matched - $entry->done - $entry->skipped;
        }
        $entry->notes = array_values(array_filter([
            $this->fault,
            $entry->stoppedBy === null
                ? null
                : "Stopped by {$entry->stoppedBy}. The rest are still among the failed jobs.",
            ...$this->skippedInWords(),
            $this->gone === 0
                ? null
                : Figures::some($this->gone, 'job') . ' had been retried or discarded by someone else.',
        ]));
        $entry->end(match (true) {
            $this->fault !== null, $entry->done === 0 && $entry->skipped > 0 => 'failed',
            $isWhole => 'done',
            default => 'stopped',
        });
    }

    private function take(FailedJob $job, Order $order, Entry $entry): void
    {
        try {
            $isOurs = $order->action === 'retry'
                ? $this->retrier->retry($job)
                : $this->jobs->source()->take($job->row, static function (): void {});
        } catch (Unfit $unfit) {
            $this->skip($job, $unfit->getMessage());
            [$entry->skipped, $entry->notes] = [$entry->skipped + 1, $this->skippedInWords()];

            return;
        }
        $this->gone += (int) !$isOurs;
        $entry->done += (int) $isOurs;
        if ($isOurs && $order->perSecond !== null) {
            // Time that was lost is not made up for with a burst.
            $this->nextPushAt = max($this->nextPushAt, self::now() - 0.01) + (1 / $order->perSecond);
        }
    }

    private function waitForTurn(Entry $entry): void
    {
        $entry->keepCurrent();
        while ($entry->stoppedBy === null && ($seconds = $this->nextPushAt - self::now()) > 0) {
            usleep(max(0, (int) (min($seconds, 0.5) * 1e6)));
            $entry->keepCurrent();
        }
    }

    private function skip(FailedJob $job, string $reason): void
    {
        if (count($this->skipped) < self::MAX_NAMED) {
            $this->skipped[] = ['id' => $job->row->id, 'class' => $job->line->class, 'reason' => $reason];
        }
        $reason = array_key_exists($reason, $this->reasons) || count($this->reasons) < self::MAX_REASONS
            ? $reason
            : 'Other reasons.';
        $this->reasons[$reason] = ($this->reasons[$reason] ?? 0) + 1;
    }

    /** @return list<string> */
    private function skippedInWords(): array
    {
        return array_map(
            static fn(string $reason, int $jobs): string => (
                Figures::some($jobs, 'job') . " left among the failed: {$reason}"
            ),
            array_keys($this->reasons),
            $this->reasons,
        );
    }

    private static function now(): float
    {
        return (float) hrtime(true) / 1e9;
    }
}
