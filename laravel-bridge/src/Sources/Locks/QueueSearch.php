<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use QueenMonitor\Native\Answers\LockClaim;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\SearchedQueue;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Pages\QueuePages;

/** Searches queues for the jobs that hold unique locks. Only a page of payloads is in memory at a time. */
final readonly class QueueSearch
{
    private const MAX_CLAIMS = 4 * HeldLocks::MAX;

    /** The calls that a queue gets even when the time is up. A short one needs no more. */
    private const LEAST_PAGES = 2;

    private const MAX_LATE_QUEUES = 20;

    public function __construct(
        private Connections $connections,
        private QueuePages $pages,
    ) {}

    /**
     * @param list<string> $jobNames
     * @param list<Target> $targets
     * @return list<SearchedQueue>
     * @throws Unavailable
     */
    public function search(Reports $reports, array $jobNames, array $targets, SearchBudget $effort): array
    {
        [$budget, $searched, $room, $late] = [$effort->budget(), [], self::MAX_CLAIMS, 0];
        foreach ($targets as $target) {
            if (array_key_exists($target->queueKey(), $searched)) {
                continue;
            }
            [$claims, $unread] = $budget->isSpent() && ++$late > self::MAX_LATE_QUEUES
                ? [[], 'There was no time to search it.']
                : $this->searchOne($reports, $jobNames, $target, $budget, $effort, $room);
            $room -= count($claims);
            $searched[$target->queueKey()] = new SearchedQueue(
                connection: $target->connection,
                queue: $target->queue,
                retryAfter: $this->connections->retryAfter($target->connection) ?? 0,
                claims: array_values($claims),
                unreadBecause: $unread,
            );
        }

        return array_values($searched);
    }

    /**
     * @param list<string> $jobNames
     * @return array{array<string, LockClaim>, ?string}
     * @throws Unavailable
     */
    private function searchOne(
        Reports $reports,
        array $jobNames,
        Target $target,
        Budget $budget,
        SearchBudget $effort,
        int $room,
    ): array {
        [$claims, $read] = [[], 0];
        try {
            $pages = $this->pages->of($target);
            foreach ($pages as $jobs) {
                $effort->calls++;
                $found = $jobs === [] ? [] : $reports->lockClaims(jobNames: $jobNames, jobs: $jobs)->claims;
                foreach ($found as $claim) {
                    // The last reading of a job stands.
                    $claims["{$claim->jobName} {$claim->class} {$claim->jobId}"] = $claim;
                }
                if (count($claims) > $room || ++$read > self::LEAST_PAGES && $budget->isSpent()) {
                    return [$claims, 'It is too long to be searched to its end.'];
                }
            }

            return [$claims, $pages->getReturn()];
        } catch (Unanswered $fault) {
            return [$claims, $fault->cause];
        }
    }
}
