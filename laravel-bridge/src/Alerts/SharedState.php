<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use Illuminate\Cache\Repository as CacheRepository;
use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Native\Answers\KeptState;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Settings\HostCache;

/**
 * Hands the extension the copies of the alerts' state with each request, and keeps the new one. Make one for each run.
 *
 * The copies stand in while the store is down. One is in the application's cache, which the hosts share. The other is on
 * this host's disk, since the cache often goes down with the store.
 */
final class SharedState
{
    private const KEY = 'alerts:state';

    private const TTL_SECONDS = 8 * 86_400;

    private const CLAIM_SECONDS = 5;

    private const MAX_TRIES = 100;

    /** Once it is set, the store is not waited for again. */
    public ?string $storeError = null;

    public function __construct(
        private readonly BoundedCache $cache,
    ) {}

    /**
     * @template T
     * @param Closure(KnownState): T $ask
     * @return T
     * @throws Unavailable
     */
    public function read(Closure $ask): mixed
    {
        $get = static fn(Repository $cache, string $key): mixed => $cache->get($key);
        $copies = array_values(array_unique(array_filter([$this->inCache($get), self::onDisk($get)], is_string(...))));
        try {
            return $ask(new KnownState($copies, $this->storeError));
        } catch (Unavailable $fault) {
            if ($fault->kind !== 'unreachable' || $this->storeError !== null) {
                throw $fault;
            }
        }

        // Its server had already hung under a queue or the cache, so the extension was not asked.
        return $ask(new KnownState($copies, $this->storeError = $fault->getMessage()));
    }

    /**
     * The store decides between hosts. While it is down the cache does: a change counts if it can claim its revision.
     *
     * @template T of object
     * @param Closure(KnownState): T $ask Its answer is a `KeptState`, or has one as `kept`.
     * @return T
     * @throws Unavailable
     */
    public function change(Closure $ask): object
    {
        $tries = 0;
        do {
            usleep($tries++ === 0 ? 0 : random_int(20_000, 120_000));
            $answer = $this->read($ask);
            /** @var KeptState $kept */
            $kept = get_object_vars($answer)['kept'] ?? $answer;
            // Names are reused, because file and database caches keep an expired key until it is read.
            $name = (string) ($kept->revision % 256);
        } while ($kept->storeError !== null && $tries < self::MAX_TRIES && !$this->claim($name, self::CLAIM_SECONDS));
        $put = static fn(Repository $cache, string $key): bool => $cache->put($key, $kept->copy, self::TTL_SECONDS);
        $this->inCache($put);
        self::onDisk($put);

        return $answer;
    }

    /** False if another run holds it. With nowhere to remember, it is granted: a repeated alert is better than none. */
    public function claim(string $name, int $seconds): bool
    {
        // A cache that keeps nothing also refuses every `add`.
        $take = static fn(Repository $cache, string $key): bool => (
            $cache->add("{$key}:{$name}", true, $seconds)
            || $cache->get("{$key}:{$name}") === null
        );

        return $this->inCache($take) !== false && self::onDisk($take) !== false;
    }

    /** @param Closure(Repository, string): mixed $call Its result is null if the cache does not work. */
    private function inCache(Closure $call): mixed
    {
        $withKey = fn(Repository $cache): mixed => $call($cache, $this->cache->ownKey(self::KEY));

        return rescue(fn(): mixed => $this->cache->use($withKey), null, false);
    }

    /** @param Closure(Repository, string): mixed $call Its result is null if the disk does not work. */
    private static function onDisk(Closure $call): mixed
    {
        return rescue(
            static fn(): mixed => $call(new CacheRepository(HostCache::store()), 'queen-monitor:' . self::KEY),
            null,
            false,
        );
    }
}
