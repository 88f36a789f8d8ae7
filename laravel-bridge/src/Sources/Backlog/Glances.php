<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Collection;
use QueenMonitor\Native\Requests\QueueSample;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use Throwable;

/** Some jobs of the worst backlogs, from which the judge names a class or a tenant that fills one, and tells when one is gone. */
final readonly class Glances
{
    private const MIN_PENDING = 1000;

    private const MIN_TO_NAME = 20;
    private const MIN_WAIT_SECONDS = 10;
    private const MAX_QUEUES = 3;

    public function __construct(
        private QueueDrivers $drivers,
        private Deadline $deadline,
        private Backlogs $backlogs,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @return list<QueueSample> Without those that cannot be read just now.
     */
    public function at(array $queues): array
    {
        $isWorked = static fn(QueueFact $own): bool => (int) $own->workers > 0 && $own->paused !== true;
        $longest = self::most(array_filter($queues, $isWorked), 'oldestWaitSeconds', self::MIN_WAIT_SECONDS);
        $isBackedUp = static fn(QueueFact $own): bool => (
            (int) $own->pending >= self::MIN_PENDING
            || (int) $own->oldestWaitSeconds >= self::MIN_WAIT_SECONDS
        );
        $deepest = array_diff_key(
            self::most(array_filter($queues, $isBackedUp), 'pending', self::MIN_TO_NAME),
            $longest,
        );
        // A glance takes every seventh job at most, which is too few of a short queue.
        $look = fn(QueueFact $own): ?QueueSample => (int) $own->pending < self::MIN_PENDING
            ? $this->sample($own)
            : $this->take($own);

        return array_values(array_filter([
            ...array_map($this->sample(...), $longest),
            ...array_map($look, $deepest),
        ]));
    }

    /**
     * @param array<int, QueueFact> $queues
     * @param 'pending'|'oldestWaitSeconds' $figure
     * @return array<int, QueueFact> Under the keys that they had.
     */
    private static function most(array $queues, string $figure, int $least): array
    {
        /** @var array<int, QueueFact> */
        return Collection::make($queues)
            ->where($figure, '>=', $least)
            ->sortByDesc($figure)
            ->take(self::MAX_QUEUES)
            ->all();
    }

    /** The one that `queen:backlog` takes, so that both give the same time to drain. */
    private function sample(QueueFact $queue): ?QueueSample
    {
        try {
            return $this->backlogs->samples([$queue])[0] ?? new QueueSample($queue->connection, $queue->queue, []);
        } catch (Throwable) {
            return null;
        }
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
