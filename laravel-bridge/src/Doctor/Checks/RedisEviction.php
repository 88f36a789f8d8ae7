<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Arr;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Answers\QueueLine;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Servers\Unanswered;

final readonly class RedisEviction implements Check
{
    public function __construct(
        private StoreChoice $store,
        private BoundedRedis $redis,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        $queues = $this->queueConnections($evidence);
        $store = $this->store->driver() === 'redis' ? $this->store->redisConnection() : null;

        foreach (array_unique($store === null ? $queues : [$store, ...$queues]) as $name) {
            yield $this->finding($name, $name === $store, in_array($name, $queues, true));
        }
    }

    private function finding(string $name, bool $holdsStore, bool $holdsJobs): Finding
    {
        try {
            $info = (array) $this->redis->use($name, static fn(Connection $redis): mixed => $redis->command('info', [
                'memory',
            ]));
            $cause = 'INFO memory gave none.';
        } catch (Unanswered $fault) {
            [$info, $cause] = [[], $fault->getMessage()];
        }
        // Predis nests the figures under their section.
        $memory = (array) ($info['Memory'] ?? $info);
        $policy = $memory['maxmemory_policy'] ?? null;
        if (!is_string($policy)) {
            return new Finding(
                'redis_eviction',
                Level::Advice,
                "The eviction policy of Redis connection {$name} is unknown",
                $cause,
                'Check yourself that maxmemory-policy is noeviction.',
            );
        }

        $limit = (int) ($memory['maxmemory'] ?? 0);
        $facts = "maxmemory-policy is {$policy}, and maxmemory is {$limit}.";
        // Jobs and totals have no expiry; the store's other keys do.
        $atRisk = array_keys(array_filter([
            'queued jobs' => $holdsJobs && str_starts_with($policy, 'allkeys'),
            "the monitor's counts" => $holdsStore && $policy !== 'noeviction',
        ]));

        return $limit === 0 || $atRisk === []
            ? new Finding(
                'redis_eviction',
                Level::Ok,
                "Redis connection {$name} evicts nothing that matters here",
                $facts,
            )
            : new Finding(
                'redis_eviction',
                Level::Warning,
                "Redis connection {$name} may evict " . implode(' and ', $atRisk),
                $facts,
                'Set maxmemory-policy to noeviction, and keep the cache on another server.',
            );
    }

    /** @return list<string> The Redis connections behind the queue connections in use. */
    private function queueConnections(Evidence $evidence): array
    {
        $served = array_filter(
            $evidence->fleet()->queues ?? [],
            static fn(QueueLine $line): bool => $line->workers > 0,
        );
        $inUse = [config('queue.default'), ...array_column($served, 'connection')];
        $names = [];
        foreach (Arr::only((array) config('queue.connections'), array_filter($inUse)) as $config) {
            if (($config['driver'] ?? null) === 'redis') {
                $names[] = (string) ($config['connection'] ?? 'default');
            }
        }

        return $names;
    }
}
