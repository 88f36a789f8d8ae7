<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use Throwable;

final readonly class Shelves
{
    public function __construct(
        private Connections $connections,
        private QueueDrivers $drivers,
    ) {}

    /** @throws Unavailable */
    public function of(Target $target): RedisShelf|TableShelf
    {
        $name = $target->connection;
        try {
            $driver = $this->drivers->of($name);
        } catch (Throwable $fault) {
            throw new Unanswered("The connection [{$name}] cannot be used (" . Unanswered::quote($fault) . ').', '');
        }
        if ($driver instanceof DatabaseQueue) {
            return new TableShelf(fn(Closure $call): mixed => $this->drivers->inTable(
                $driver,
                $name,
                $call,
            ), $target->queue);
        }
        if (!$driver instanceof RedisQueue) {
            throw new Unavailable(
                'invalid',
                "The driver [{$this->connections->driver(
                    $name,
                )}] cannot show or move the jobs in a queue. Only redis and database can.",
            );
        }
        $withRedis = fn(Closure $call): mixed => $this->drivers->inRedis($driver, $name, $call);

        return new RedisShelf(
            $withRedis,
            (string) $withRedis(static fn(Connection $_, RedisKeys $keys): string => $keys->of($target->queue)),
        );
    }
}
