<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\NotableLocks;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;

/** The locks, for the judge. A look that took many calls is shared through the cache, so that few requests pay for one. */
final readonly class LockFacts
{
    private const KEY = 'lock-facts';

    private const COSTLY_CALLS = 20;

    /** How long a search may take, and for how long a costly one serves. The scheduled check renews it for the pages. */
    private const FOR_A_COMMAND = [2.0, 50];

    private const FOR_A_REQUEST = [0.3, 150];

    public function __construct(
        private Application $app,
        private Locks $locks,
        private LockStores $stores,
        private BoundedCache $cache,
    ) {}

    /**
     * Null if there is none to tell of, or no cache can list them. The judge names a cache that is down itself.
     *
     * @param ?QueueFacts $queues Without them, they are gathered only if a unique job's lock is held.
     */
    public function gather(Reports $reports, ?QueueFacts $queues): ?NotableLocks
    {
        if ($this->stores->listable() === []) {
            return null;
        }
        [$seconds, $freshSeconds] = $this->app->runningInConsole() ? self::FOR_A_COMMAND : self::FOR_A_REQUEST;
        /** @var array{int, array<string, mixed>}|null $kept */
        $kept = $this->cache->recall(self::KEY);
        $now = Carbon::now()->getTimestamp();
        if ($kept !== null && abs($now - $kept[0]) < $freshSeconds) {
            return $kept[1] === [] ? null : NotableLocks::from($kept[1]);
        }
        try {
            $survey = $this->locks->survey($reports, $effort = new SearchBudget($seconds), $queues)->withoutNames();
        } catch (Unavailable) {
            return new NotableLocks([], false, isUnread: true);
        }
        $notable = array_filter(
            $survey->report->locks,
            static fn(LockLine $lock): bool => (
                $lock->isSuspect || in_array($lock->state, ['left', 'awaits_retry'], true)
            ),
        );
        $lines = array_map(static fn(LockLine $lock): array => $lock->jsonSerialize(), array_values($notable));
        $facts = $lines === [] && $survey->isWhole ? [] : ['held' => $lines, 'is_cut' => !$survey->isWhole];
        if ($effort->calls > self::COSTLY_CALLS) {
            $this->cache->keep(self::KEY, [$now, $facts], self::FOR_A_REQUEST[1]);
        }

        return $facts === [] ? null : NotableLocks::from($facts);
    }

    /** After something has changed the locks. */
    public function forget(): void
    {
        $this->cache->forget(self::KEY);
    }
}
