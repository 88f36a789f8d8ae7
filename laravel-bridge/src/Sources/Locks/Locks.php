<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\LockReport;
use QueenMonitor\Native\Answers\QueueName;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Native\Requests\LocksRequest;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\FailedDispatches;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\QueueReport;

/** Gathers what Laravel knows of the locks and their jobs, and has the extension say which were left. */
final readonly class Locks
{
    /** How long a search may take when a person has asked for it. */
    private const SECONDS = 4.0;

    public function __construct(
        private HeldLocks $held,
        private FailedDispatches $failedDispatches,
        private QueueSearch $search,
        private QueueReport $queues,
        private Settings $settings,
    ) {}

    /**
     * @param ?QueueFacts $queues If they have just been gathered.
     * @throws Unavailable
     */
    public function survey(Reports $reports, ?SearchBudget $effort = null, ?QueueFacts $queues = null): LockSnapshot
    {
        $look = $this->list($effort ??= new SearchBudget(self::SECONDS));
        $request = $look->hasUnique()
            ? $this->searchQueues($reports, $look, $queues ?? $this->queues->gather($reports), $effort)
            : $look->request();
        $report = $look->held === [] ? new LockReport([], 0) : $reports->ask($request);

        return new LockSnapshot($report, $look->held, $look->isWhole);
    }

    /**
     * The locks alone, with no queue searched.
     *
     * @throws Unavailable
     */
    public function list(SearchBudget $effort): LockInspection
    {
        if (!$this->settings->bool('counting')) {
            throw new Unavailable('invalid', 'Counting is off, so which jobs are running is unknown.');
        }
        $beganAt = Carbon::now()->getTimestamp();
        try {
            [$held, $isWhole] = $this->held->all($effort);
        } catch (Unanswered $fault) {
            throw $fault->isForbidden ? new Unavailable('invalid', $fault->cause, $fault->cure) : $fault;
        }
        $owners = array_column(array_filter($held, HeldLocks::isUnique(...)), 'owner');
        $notes = $this->failedDispatches->of($owners, $effort->budget());
        foreach ($held as $row => $lock) {
            $held[$row]['failed_dispatch'] = $notes[$lock['owner']] ?? null;
        }

        return new LockInspection($held, $isWhole, $beganAt);
    }

    /** @throws Unavailable */
    private function searchQueues(
        Reports $reports,
        LockInspection $look,
        QueueFacts $facts,
        SearchBudget $effort,
    ): LocksRequest {
        $search = $reports->lockSearch($look->locks());
        $filled = array_filter(
            [...$facts->queues, ...$facts->parked],
            static fn(QueueFact $queue): bool => [$queue->pending, $queue->delayed, $queue->running] !== [0, 0, 0],
        );
        // Short queues first, so that one long queue leaves the others time.
        usort($filled, static fn(QueueFact $a, QueueFact $b): int => (int) $a->pending <=> (int) $b->pending);
        $targets = array_map(
            static fn(QueueName|QueueFact $queue): Target => new Target($queue->connection, $queue->queue),
            [...$search->queues, ...$filled],
        );
        $isPartial = static fn(Listing $listing): bool => $listing->state !== 'complete';
        $partial = array_values(array_filter($facts->listings, $isPartial))[0] ?? null;

        return $look->request(
            $this->search->search($reports, $search->jobNames, $targets, $effort),
            $partial === null ? null : "Not all queues of {$partial->connection} are known.",
        );
    }
}
