<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Cache\RedisStore;
use Illuminate\Cache\Repository;
use Throwable;

/** A cache on Redis whose calls for many keys also work on a cluster behind one address. */
final class RedisCache extends Repository
{
    public function __construct(
        private readonly RedisStore $redis,
    ) {
        parent::__construct($redis);
    }

    /**
     * @param array<array-key, mixed> $keys
     * @return array<array-key, mixed>
     */
    public function many(array $keys): array
    {
        try {
            $values = parent::many($keys);
            if (!RedisSlots::wereCrossed($this->redis->connection())) {
                return $values;
            }
        } catch (Throwable $fault) {
            if (!RedisSlots::wereCrossed($this->redis->connection(), $fault)) {
                throw $fault;
            }
        }

        return array_replace([], ...array_map(parent::many(...), array_chunk($keys, 1, preserve_keys: true)));
    }

    /**
     * One by one: Laravel's transaction would fail only at its end, and phpredis would not say so.
     *
     * @param array<array-key, mixed> $values
     * @param \DateTimeInterface|\DateInterval|int|null $ttl
     */
    public function putMany(array $values, $ttl = null): bool
    {
        $put = fn(int|string $key): bool => $this->put((string) $key, $values[$key], $ttl);

        return !in_array(false, array_map($put, array_keys($values)), true);
    }
}
