<?php

declare(strict_types=1);

namespace QueenMonitor\Locks;

use Illuminate\Cache\DatabaseStore;
use Illuminate\Cache\RedisStore;
use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Cache\LockProvider;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Database\Connection as DatabaseConnection;
use Illuminate\Database\Query\Builder;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Queues\Probes\RedisNodes;
use QueenMonitor\Queues\Probes\RedisScan;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;

/** The locks that unique and non-overlapping jobs hold in the default cache. Laravel has no way to list them. */
final readonly class HeldLocks
{
    public const MAX = 2000;

    private const STARTS = ['laravel_unique_job:', 'laravel-queue-overlap:'];

    public function __construct(
        private Factory $caches,
        private Repository $config,
        private BoundedRedis $redis,
        private BoundedDatabase $database,
    ) {}

    /**
     * As far as can be told at no cost to speak of: a table is looked into, and Redis is not.
     *
     * @throws Unanswered
     */
    public function mayBeFound(): bool
    {
        return $this->option('driver') === 'database' ? $this->all(new Budget(INF))[0] !== [] : $this->canBeListed();
    }

    private function canBeListed(): bool
    {
        return in_array($this->option('driver'), ['redis', 'database'], true);
    }

    /**
     * @return array{list<array{key: string, owner: string, expires_in_seconds: ?int}>, bool} With whether those are all.
     * @throws Unanswered
     */
    public function all(Budget $budget): array
    {
        $store = $this->canBeListed() ? $this->caches->store()->getStore() : null;
        $connection = $this->option('lock_connection') ?: $this->option('connection');

        return match (true) {
            $store instanceof RedisStore => $this->redis->use(
                $connection ?: 'default',
                static fn(RedisConnection $redis): array => self::inRedis($redis, $store->getPrefix(), $budget),
                $store->getRedis(),
            ),
            $store instanceof DatabaseStore
                => $this->database->use($connection, fn(DatabaseConnection $database): array => self::inTable(
                $database->table($this->option('lock_table') ?: 'cache_locks'),
                $store->getPrefix(),
            )),
            default => throw new Unanswered(
                "The locks of the cache driver [{$this->option('driver')}] cannot be listed.",
                'Those of redis and database can. Give jobs uniqueFor or expireAfter(), so that a lock ends by itself.',
                isForbidden: true,
            ),
        };
    }

    /** Only if it still has that owner. */
    public function release(string $key, string $owner): bool
    {
        $store = $this->caches->store()->getStore();

        return $store instanceof LockProvider && $store->restoreLock($key, $owner)->release();
    }

    /** @return array{list<array{key: string, owner: string, expires_in_seconds: ?int}>, bool} */
    private static function inTable(Builder $table, string $prefix): array
    {
        $now = Carbon::now()->getTimestamp();
        $rows = $table
            ->where('expiration', '>', $now)
            ->where(static fn(Builder $any): Builder => $any->where(
                'key',
                'like',
                '%' . self::STARTS[0] . '%',
            )->orWhere('key', 'like', '%' . self::STARTS[1] . '%'))
            ->orderBy('expiration')
            ->limit(self::MAX)
            ->get();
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

    /** @return array{list<array{key: string, owner: string, expires_in_seconds: ?int}>, bool} */
    private static function inRedis(RedisConnection $redis, string $prefix, Budget $budget): array
    {
        [$nodes, $locks] = [RedisNodes::of($redis), []];
        // SCAN takes one pattern, and this one matches both of STARTS.
        $pattern = addcslashes($nodes->prefix . $prefix, '\\*?[]') . 'laravel?[uq][nu][ie]*';
        foreach ($nodes->addresses() as $address) {
            $cursor = '0';
            do {
                if ($budget->isSpent() || count($locks) >= self::MAX) {
                    return [array_slice(array_values($locks), 0, self::MAX), false];
                }
                /** @var array{string, list<string>} $reply */
                $reply = $nodes->send(
                    $address,
                    'SCAN',
                    $cursor,
                    'MATCH',
                    $pattern,
                    'COUNT',
                    (string) RedisScan::KEYS_PER_CALL,
                );
                foreach ($reply[1] as $found) {
                    $key = substr($found, strlen($nodes->prefix . $prefix));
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
                $cursor = (string) $reply[0];
            } while ($cursor !== '0');
        }

        return [array_slice(array_values($locks), 0, self::MAX), count($locks) <= self::MAX];
    }

    private function option(string $name): string
    {
        return Settings::typed($this->config->get(
            'cache.stores.' . Settings::typed($this->config->get('cache.default')) . ".{$name}",
        ));
    }
}
