<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Closure;
use Illuminate\Contracts\Queue\Factory;
use Illuminate\Contracts\Queue\Queue;
use Illuminate\Database\Connection as DatabaseConnection;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;

/** Reaches the table or the Redis behind a queue connection, within the deadline. */
final readonly class QueueDrivers
{
    public function __construct(
        private Factory $queues,
        private Connections $connections,
        private BoundedDatabase $database,
        private BoundedRedis $redis,
    ) {}

    /** Null for the Queen driver, whose broker the extension asks. */
    public function of(string $connection): ?Queue
    {
        return $this->connections->driver($connection) === 'queen' ? null : $this->queues->connection($connection);
    }

    /**
     * @template T
     * @param Closure(Builder): T $call
     * @return T
     * @throws Unanswered
     */
    public function inTable(DatabaseQueue $driver, string $connection, Closure $call): mixed
    {
        $table = (string) $this->connections->option($connection, 'table');
        $query = static fn(DatabaseConnection $database): mixed => $call($database->table($table));

        return $this->database->use($driver->getDatabase()->getName(), $query);
    }

    /**
     * @template T
     * @param Closure(RedisConnection, RedisKeys): T $call
     * @return T
     * @throws Unanswered
     */
    public function inRedis(RedisQueue $driver, string $connection, Closure $call): mixed
    {
        $withKeys = static fn(RedisConnection $redis): mixed => $call($redis, new RedisKeys($driver, $redis));

        return $this->redis->use($this->connections->redisConnection($connection), $withKeys, $driver->getRedis());
    }
}
