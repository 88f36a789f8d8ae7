<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Native\Requests\QueueSample;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use Throwable;

/** A few jobs of the deepest backlogs, from which the judge can name a class that floods one. */
final readonly class Glances
{
    private const MIN_PENDING = 1000;

    private const MAX_QUEUES = 3;

    public function __construct(
        private QueueDrivers $drivers,
        private Deadline $deadline,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @return list<QueueSample> Without those that cannot be read just now.
     */
    public function at(array $queues): array
    {
        $deep = array_filter($queues, static fn(QueueFact $queue): bool => (int) $queue->pending >= self::MIN_PENDING);
        usort($deep, static fn(QueueFact $a, QueueFact $b): int => (int) $b->pending <=> (int) $a->pending);

        return array_values(array_filter(array_map($this->take(...), array_slice($deep, 0, self::MAX_QUEUES))));
    }

    private function take(QueueFact $queue): ?QueueSample
    {
        $ofTable = static fn(Builder $table): array => DatabaseSampler::glance($table, $queue);
        $ofRedis = static fn(Connection $redis, RedisKeys $keys): array => RedisSampler::glance(
            $redis,
            $keys->of($queue->queue),
            (int) $queue->pending,
        );
        try {
            $this->deadline->check();
            $driver = $this->drivers->of($queue->connection);

            return new QueueSample($queue->connection, $queue->queue, match (true) {
                $driver instanceof RedisQueue => $this->drivers->inRedis($driver, $queue->connection, $ofRedis),
                $driver instanceof DatabaseQueue => $this->drivers->inTable($driver, $queue->connection, $ofTable),
                default => [],
            });
        } catch (Throwable) {
            return null;
        }
    }
}
