<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use Illuminate\Cache\Repository as CacheRepository;
use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Settings\HostCache;
use Throwable;

/**
 * The alerts' state as the extension last gave it, in the application's cache and on this host's disk. They stand in
 * while the store is down, and the cache often goes down with it.
 */
final readonly class StateCopies
{
    private const KEY = 'alerts:state';

    private const TTL_SECONDS = 8 * 86_400;

    public function __construct(
        private BoundedCache $cache,
    ) {}

    /** @return list<string> */
    public function read(): array
    {
        $copies = array_map(static fn(Closure $place): mixed => $place(
            static fn(Repository $cache, string $key): mixed => $cache->get($key),
        ), $this->places());

        return array_values(array_unique(array_filter($copies, is_string(...))));
    }

    public function write(string $copy): void
    {
        foreach ($this->places() as $place) {
            $place(static fn(Repository $cache, string $key): bool => $cache->put($key, $copy, self::TTL_SECONDS));
        }
    }

    /** False if another run holds it. With nowhere to remember, it is granted: a repeated alert is better than none. */
    public function claim(string $name, int $seconds): bool
    {
        foreach ($this->places() as $place) {
            // A cache that keeps nothing also refuses every `add`.
            $take = static fn(Repository $cache, string $key): bool => (
                $cache->add("{$key}:{$name}", true, $seconds)
                || $cache->get("{$key}:{$name}") === null
            );
            if ($place($take) === false) {
                return false;
            }
        }

        return true;
    }

    /** @return list<Closure(Closure(Repository, string): mixed): mixed> Each gives null if its place does not work. */
    private function places(): array
    {
        $disk = new CacheRepository(HostCache::store());
        $quietly = static fn(Closure $use): Closure => static function (Closure $call) use ($use): mixed {
            try {
                return $use($call);
            } catch (Throwable) {
                return null;
            }
        };

        $key = $this->cache->ownKey(self::KEY);

        return [
            $quietly(fn(Closure $call): mixed => $this->cache->use(
                static fn(Repository $cache): mixed => $call($cache, $key),
            )),
            $quietly(static fn(Closure $call): mixed => $call($disk, 'queen-monitor:' . self::KEY)),
        ];
    }
}
