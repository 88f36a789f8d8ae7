<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Illuminate\Contracts\Cache\Factory;
use Illuminate\Support\Carbon;
use QueenMonitor\Queues\Target;
use Throwable;

/** Remembers which job is at the head of a Redis list: if it is there again, it has waited at least since then. */
final class HeadSightings
{
    private const MEMORY_SECONDS = 7200;

    public function __construct(
        private readonly Factory $caches,
    ) {}

    /**
     * Null at the first sighting, and if the cache does not work.
     *
     * @param string $head a digest of the payload, which differs for each attempt
     */
    public function secondsSinceFirst(Target $target, string $head): ?int
    {
        $key = 'queen-monitor:head:' . sha1($target->queueKey());
        $nowMs = Carbon::now()->getTimestampMs();
        try {
            $cache = $this->caches->store();
            $seen = explode(' ', (string) $cache->get($key));
            $sinceMs = $seen[0] === $head ? (int) ($seen[1] ?? $nowMs) : null;
            $cache->put($key, $head . ' ' . ($sinceMs ?? $nowMs), self::MEMORY_SECONDS);
        } catch (Throwable) {
            return null;
        }

        return $sinceMs === null ? null : max(0, intdiv($nowMs - $sinceMs, 1000));
    }
}
