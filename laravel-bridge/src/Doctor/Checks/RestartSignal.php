<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Doctor\WorkerGroups;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Recording\WorkerProfile;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\ManagedQueues;

/** `queue:restart` leaves a time in the default cache, and each worker stops when it sees that change. */
final class RestartSignal implements Check
{
    public function __construct(
        private readonly BoundedCache $cache,
        private readonly ManagedQueues $managed,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        $workers = array_values(array_filter(
            $evidence->workers(),
            fn(WorkerLine $worker): bool => !$worker->once && !$this->managed->includes($worker->connection),
        ));
        $store = (string) (config('cache.default') ?? 'null');
        $driver = (string) config("cache.stores.{$store}.driver", $store);
        $hosts = count(array_unique(array_column($workers, 'host')));

        $faults = WorkerGroups::describe($workers, static fn(WorkerLine $worker): ?string => match (true) {
            in_array($worker->cacheDriver, BoundedCache::PER_PROCESS_DRIVERS, true)
                => "started with the {$worker->cacheDriver} cache driver, which no other process can write to.",
            $worker->cacheDriver === 'file' && $hosts > 1
                => "started with the file cache driver, but workers run on {$hosts} hosts. Unless they share that folder, only one hears the signal.",
            $worker->cacheStore !== $store
                => "started with the cache store {$worker->cacheStore}, but queue:restart writes to {$store} here.",
            default => null,
        });
        if ($faults === [] && in_array($driver, BoundedCache::PER_PROCESS_DRIVERS, true)) {
            $faults[] = "The default cache store has the {$driver} driver, which no other process can read.";
        }
        foreach ($faults as $facts) {
            yield new Finding(
                'restart_signal',
                Level::Warning,
                'queue:restart cannot reach the workers',
                $facts,
                'Set CACHE_STORE everywhere to one shared store, such as database or redis, and restart the workers by hand.',
            );
        }

        yield from $this->staleWorkers($workers, $evidence->fleet()->restarts ?? []);
    }

    /**
     * @param list<WorkerLine> $workers
     * @param list<int> $restarts
     * @return iterable<Finding>
     */
    private function staleWorkers(array $workers, array $restarts): iterable
    {
        try {
            $restarts[] = (int) $this->cache->use(
                static fn(Repository $cache): mixed => $cache->get(WorkerProfile::RESTART_KEY),
            );
        } catch (Unanswered $fault) {
            yield new Finding(
                'restart_signal',
                Level::Warning,
                'The cache, through which queue:restart reaches the workers, cannot be read',
                $fault->getMessage(),
                $fault->cure,
            );
        }
        $last = max([0, ...$restarts]);
        $fault = 'started before the queue:restart of ' . gmdate('Y-m-d H:i:s', $last) . ' UTC.';
        $faultOf = static fn(WorkerLine $worker): ?string => (int) strtotime($worker->startedAt) <= $last
            && $worker->lastRestart !== $last
                ? $fault
                : null;

        foreach (WorkerGroups::describe($workers, $faultOf) as $facts) {
            yield new Finding(
                'stale_workers',
                Level::Warning,
                'Workers are running old code',
                $facts,
                'A busy worker stops after its job. If these stay, send them SIGTERM and check that they share your cache store.',
            );
        }
    }
}
