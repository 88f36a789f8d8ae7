<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Illuminate\Cache\DatabaseStore;
use Illuminate\Cache\RedisStore;
use Illuminate\Cache\Repository as CacheRepository;
use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Cache\Store;
use Illuminate\Contracts\Config\Repository as Config;
use Illuminate\Database\Connection as DatabaseConnection;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use QueenMonitor\Settings\ApplicationName;
use QueenMonitor\Settings\Settings;
use ReflectionProperty;
use Throwable;

/** The application's cache stores, reached through connections that keep to the deadline. */
final readonly class BoundedCache
{
    /** No other process can read what one of these caches holds. */
    public const PER_PROCESS_DRIVERS = ['array', 'null', 'apc', 'octane', 'session'];

    public function __construct(
        private Factory $caches,
        private Config $config,
        private Deadline $deadline,
        private BoundedRedis $redis,
        private BoundedDatabase $database,
        private ApplicationName $application,
    ) {}

    /**
     * @template T
     * @param Closure(Repository): T $call
     * @param ?string $name Null for the default store.
     * @return T
     * @throws Unanswered
     */
    public function use(Closure $call, ?string $name = null): mixed
    {
        $name ??= Settings::typed($this->config->get('cache.default')) ?: 'null';
        $config = (array) $this->config->get("cache.stores.{$name}");
        $members = ($config['driver'] ?? null) === 'failover' ? (array) ($config['stores'] ?? []) : [];
        $last = array_pop($members);
        foreach ($members as $member) {
            try {
                return $this->use($call, (string) $member);
            } catch (Unanswered) {
                continue;
            }
        }
        try {
            return $last === null ? $this->useSingle($call, $name, $config) : $this->use($call, (string) $last);
        } catch (Throwable $fault) {
            throw $fault instanceof Unanswered
                ? $fault
                : new Unanswered(
                    "The cache store [{$name}] cannot be used (" . Unanswered::quote($fault) . ').',
                    'Check CACHE_STORE, and that store in config/cache.php.',
                );
        }
    }

    /** A key that no other application on the same cache has. */
    public function ownKey(string $key): string
    {
        return $this->application->cacheKey($key);
    }

    /** For what we keep only to save work. Null also if the cache does not answer. */
    public function recall(string $key): mixed
    {
        try {
            $kept = $this->use(fn(Repository $cache): mixed => $cache->get($this->ownKey($key)));
        } catch (Unanswered) {
            return null;
        }

        // Base64, because queue names need not be UTF-8, and a database's cache takes only text.
        return is_string($kept) ? unserialize((string) base64_decode($kept, true), ['allowed_classes' => false]) : null;
    }

    /** Whether the cache took it. */
    public function keep(string $key, mixed $value, int $seconds): bool
    {
        $text = base64_encode(serialize($value));
        try {
            return $this->use(fn(Repository $cache): bool => $cache->put($this->ownKey($key), $text, $seconds));
        } catch (Unanswered) {
            return false;
        }
    }

    /** What the cache does not forget now, it does when that expires. */
    public function forget(string $key): void
    {
        rescue(fn() => $this->use(fn(Repository $cache): bool => $cache->forget($this->ownKey($key))), report: false);
    }

    /**
     * @template T
     * @param Closure(Repository): T $call
     * @param array<array-key, mixed> $config
     * @return T
     */
    private function useSingle(Closure $call, string $name, array $config): mixed
    {
        $cache = $this->caches->store($name);
        $store = $cache->getStore();
        $connection = Settings::typed($config['connection'] ?? null);
        $inRedis = static fn(RedisConnection $redis): mixed => $call(self::copy(
            $store,
            'redis',
            new OneRedisConnection($redis),
        ));
        $inTable = static fn(DatabaseConnection $database): mixed => $call(self::copy($store, 'connection', $database));

        return match (true) {
            $store instanceof RedisStore => $this->redis->use($connection ?: 'default', $inRedis, $store->getRedis()),
            $store instanceof DatabaseStore => $this->database->use($connection, $inTable),
            default => $this->deadline->wait("cache {$name}", static fn(): mixed => $call($cache)),
        };
    }

    /** The store on another connection. A copy keeps its prefix and every other setting, whichever its Laravel has. */
    private static function copy(Store $store, string $property, object $connection): Repository
    {
        $copy = clone $store;
        (new ReflectionProperty($copy, $property))->setValue($copy, $connection);

        return $copy instanceof RedisStore ? new RedisCache($copy) : new CacheRepository($copy);
    }
}
