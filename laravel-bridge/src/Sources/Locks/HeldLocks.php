<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use Illuminate\Cache\DatabaseStore;
use Illuminate\Cache\RedisStore;
use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Cache\LockProvider;
use Illuminate\Database\Connection as DatabaseConnection;
use Illuminate\Database\Query\Builder;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Probes\RedisNodes;
use Throwable;

/**
 * The locks that unique and non-overlapping jobs hold in the application's caches. Laravel has no way to list them.
 *
 * @phpstan-import-type Held from LockInspection
 * @phpstan-type Found array{list<array{key: string, owner: string, expires_in_seconds: ?int}>, bool}
 */
final readonly class HeldLocks
{
    public const MAX = 5000;

    private const STARTS = ['laravel_unique_job:', 'laravel-queue-overlap:'];

    /** For this long a cache that is not the default one is passed over, once it could not be read. */
    private const UNUSED_SECONDS = 300;

    public function __construct(
        private Factory $caches,
        private LockStores $stores,
        private BoundedRedis $redis,
        private BoundedDatabase $database,
        private BoundedCache $cache,
    ) {}

    /** @param array{key: string, ...} $lock */
    public static function isUnique(array $lock): bool
    {
        return str_starts_with($lock['key'], self::STARTS[0]);
    }

    /**
     * @return array{list<Held>, bool} With whether those are all.
     * @throws Unanswered
     */
    public function all(SearchBudget $effort): array
    {
        [$locks, $isWhole, $budget, $stores] = [[], true, $effort->budget(), $this->stores->listable()];
        $usual = $this->stores->usual();
        foreach ($stores as $name) {
            [$found, $areAll] = $name === $usual
                ? $this->in($name, $budget, $effort)
                : $this->inSpare($name, $budget, $effort);
            foreach ($found as $lock) {
                // Two stores may keep their locks in one place.
                $locks["{$lock['owner']} {$lock['key']}"] ??= [...$lock, 'store' => $name];
            }
            $isWhole = $isWhole && $areAll;
        }
        $isListed = in_array($usual, $stores, true);
        if (!$isListed && $locks === []) {
            throw new Unanswered(
                "The locks of the cache driver [{$this->stores->option($usual, 'driver')}] cannot be listed.",
                'Those of redis and database can.',
                isForbidden: true,
            );
        }

        return [array_slice(array_values($locks), 0, self::MAX), $isListed && $isWhole && count($locks) <= self::MAX];
    }

    /**
     * Releases the lock only if it still has the owner that was seen.
     *
     * @param Held $lock
     */
    public function release(array $lock): bool
    {
        $store = $this->caches->store($lock['store'])->getStore();

        return $store instanceof LockProvider && $store->restoreLock($lock['key'], $lock['owner'])->release();
    }

    /**
     * Every application has stores in its configuration that have no table or server, so a failure is no fault.
     *
     * @return Found
     */
    private function inSpare(string $name, Budget $budget, SearchBudget $effort): array
    {
        try {
            $isUnused = $this->cache->recall("unused-cache:{$name}") === true;

            return $isUnused ? [[], true] : $this->in($name, $budget, $effort);
        } catch (Throwable) {
            $this->cache->keep("unused-cache:{$name}", true, self::UNUSED_SECONDS);

            return [[], true];
        }
    }

    /**
     * @return Found
     * @throws Unanswered
     */
    private function in(string $name, Budget $budget, SearchBudget $effort): array
    {
        try {
            $store = $this->caches->store($name)->getStore();
        } catch (Throwable $fault) {
            throw new Unanswered(
                "The cache store [{$name}] cannot be used (" . Unanswered::quote($fault) . ').',
                'Check that store in config/cache.php.',
            );
        }

        return match (true) {
            $store instanceof RedisStore => $this->redis->use(
                $this->stores->connection($name) ?: 'default',
                static fn(RedisConnection $redis): array => self::inRedis(
                    $redis,
                    $store->getPrefix(),
                    $budget,
                    $effort,
                ),
                $store->getRedis(),
            ),
            $store instanceof DatabaseStore => $this->database->use(
                $this->stores->connection($name),
                fn(DatabaseConnection $database): array => self::inTable(
                    $database->table($this->stores->option($name, 'lock_table') ?: 'cache_locks')->useWritePdo(),
                    $store->getPrefix(),
                ),
            ),
            default => [[], false],
        };
    }

    /** @return Found */
    private static function inTable(Builder $table, string $prefix): array
    {
        $now = Carbon::now()->getTimestamp();
        [$unique, $overlap] = ['%' . self::STARTS[0] . '%', '%' . self::STARTS[1] . '%'];
        $ofJobs = static fn(Builder $any): Builder => $any->where('key', 'like', $unique)->orWhere(
            'key',
            'like',
            $overlap,
        );
        $rows = $table->where('expiration', '>', $now)->where($ofJobs)->orderBy('expiration')->limit(self::MAX)->get();
        $locks = [];
        foreach ($rows as $row) {
            $key = Str::chopStart((string) $row->key, $prefix);
            if (str_starts_with((string) $row->key, $prefix) && Str::startsWith($key, self::STARTS)) {
                $locks[] = [
                    'key' => $key,
                    'owner' => (string) $row->owner,
                    'expires_in_seconds' => (int) $row->expiration - $now,
                ];
            }
        }

        return [$locks, count($rows) < self::MAX];
    }

    /** @return Found */
    private static function inRedis(RedisConnection $redis, string $prefix, Budget $budget, SearchBudget $effort): array
    {
        [$nodes, $locks] = [RedisNodes::of($redis), []];
        // SCAN takes one pattern, and this one matches both of STARTS.
        $pattern = 'laravel?[uq][nu][ie]*';
        foreach ($nodes->addresses() as $address) {
            $cursor = '0';
            do {
                if ($cursor !== '0' && $budget->isSpent() || count($locks) >= self::MAX) {
                    return [array_slice(array_values($locks), 0, self::MAX), false];
                }
                [$cursor, $keys] = $nodes->scan($address, $cursor, $prefix, $pattern);
                $effort->calls += 1 + intdiv(count($keys), 10);
                foreach ($keys as $key) {
                    $owner = Str::startsWith($key, self::STARTS) ? $redis->command('get', [$prefix . $key]) : null;
                    if (is_string($owner)) {
                        $seconds = (int) $redis->command('ttl', [$prefix . $key]);
                        $locks[$key] = [
                            'key' => $key,
                            'owner' => $owner,
                            'expires_in_seconds' => $seconds === -1 ? null : max(0, $seconds),
                        ];
                    }
                }
            } while ($cursor !== '0');
        }

        return [array_slice(array_values($locks), 0, self::MAX), count($locks) <= self::MAX];
    }
}
