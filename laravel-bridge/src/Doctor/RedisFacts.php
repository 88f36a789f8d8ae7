<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\QueueLine;
use QueenMonitor\Native\Requests\RedisMemory;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Servers\Unanswered;

/** Reads the memory settings of each Redis that holds the store, or a queue that is in use. */
final readonly class RedisFacts
{
    public function __construct(
        private StoreChoice $store,
        private Connections $connections,
        private BoundedRedis $redis,
    ) {}

    /** @return list<RedisMemory> */
    public function gather(?Fleet $fleet): array
    {
        $served = array_filter($fleet->queues ?? [], static fn(QueueLine $line): bool => $line->workers > 0);
        $ofJobs = array_map(
            $this->connections->redisConnection(...),
            array_filter(
                [$this->connections->default(), ...array_column($served, 'connection')],
                fn(string $connection): bool => $this->connections->driver($connection) === 'redis',
            ),
        );
        $ofStore = $this->store->driver() === 'redis' ? [$this->store->redisConnection()] : [];

        return array_map(fn(string $name): RedisMemory => $this->read(
            $name,
            $ofStore === [$name],
            in_array($name, $ofJobs, true),
        ), array_values(array_unique([...$ofStore, ...$ofJobs])));
    }

    private function read(string $name, bool $holdsStore, bool $holdsJobs): RedisMemory
    {
        $ask = static fn(Connection $redis): array => (array) $redis->command('info', ['memory']);
        try {
            [$info, $cause] = [$this->redis->use($name, $ask), null];
        } catch (Unanswered $fault) {
            [$info, $cause] = [[], $fault->cause];
        }
        // Predis nests the figures under their section.
        $memory = (array) ($info['Memory'] ?? $info);
        $policy = $memory['maxmemory_policy'] ?? null;

        return new RedisMemory(
            connection: $name,
            holdsStore: $holdsStore,
            holdsJobs: $holdsJobs,
            policy: is_string($policy) ? $policy : null,
            maxMemory: (int) ($memory['maxmemory'] ?? 0),
            fault: $cause,
        );
    }
}
