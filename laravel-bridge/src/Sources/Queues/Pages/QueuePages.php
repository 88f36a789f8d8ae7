<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Pages;

use Closure;
use Generator;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use QueenMonitor\Native\Requests\QueuedJob;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use Throwable;

/** Every job of a queue, a page at a time. */
final readonly class QueuePages
{
    public function __construct(
        private Connections $connections,
        private QueueDrivers $drivers,
    ) {}

    /**
     * @return Generator<int, list<QueuedJob>, null, ?string> With why one may be missed.
     * @throws Unanswered
     */
    public function of(Target $target): Generator
    {
        $name = $target->connection;
        try {
            $driver = $this->drivers->of($name);
        } catch (Throwable $fault) {
            throw new Unanswered('Its connection cannot be used (' . Unanswered::quote($fault) . ').', '');
        }
        if ($driver instanceof DatabaseQueue) {
            // A replica may not have a job yet.
            $jobs = static fn(Builder $table): Builder => $table->useWritePdo()->where('queue', $target->queue);

            return DatabaseQueuePages::read(fn(Closure $call): mixed => $this->drivers->inTable(
                $driver,
                $name,
                static fn(Builder $table): mixed => $call($jobs($table)),
            ), $this->retryAfter($target));
        }
        if (!$driver instanceof RedisQueue) {
            throw new Unanswered('Its driver cannot be looked into.', '');
        }
        $withRedis = fn(Closure $call): mixed => $this->drivers->inRedis($driver, $name, $call);
        $key = $withRedis(static fn(RedisConnection $_, RedisKeys $keys): string => $keys->of($target->queue));

        return (new RedisQueuePages($withRedis, (string) $key))->read();
    }

    /** Both drivers take 60 where none is set. */
    public function retryAfter(Target $target): int
    {
        return $this->connections->retryAfter($target->connection) ?? 60;
    }
}
