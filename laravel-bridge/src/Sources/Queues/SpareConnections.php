<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Closure;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\RedisAddresses;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Sources\Queues\Probes\ProbeResult;

/**
 * Connections that nothing says are in use. A job can still be sent to Laravel's stock `database` and `redis` with
 * `onConnection()`, so those are searched. There may be no table or server, so a failure is no fault.
 */
final readonly class SpareConnections
{
    /** Pages and scrapes do not search again for this long. Commands do. */
    private const EMPTY_SECONDS = 60;

    private const HUNG_SECONDS = 300;

    public function __construct(
        private Application $app,
        private Repository $config,
        private Connections $connections,
        private RedisAddresses $redis,
        private StoreChoice $store,
        private BoundedCache $cache,
        private Deadline $deadline,
    ) {}

    /** @return list<string> */
    public function names(): array
    {
        $isWorthSearching = fn(string $name): bool => match ($this->connections->driver($name)) {
            'database' => true,
            'redis' => $this->hasRedis($this->connections->redisConnection($name)),
            default => false,
        };

        return array_values(array_filter(['database', 'redis'], $isWorthSearching));
    }

    /**
     * @param Closure(): ProbeResult $survey
     * @return ?ProbeResult Null unless it found jobs.
     */
    public function search(string $connection, Closure $survey): ?ProbeResult
    {
        $key = "empty-connection:{$connection}";
        $wasEmpty = $this->cache->recall($key) === true;
        if ($wasEmpty && !$this->app->runningInConsole()) {
            return null;
        }
        $result = $this->unlessGone($connection, $survey);
        $isEmpty = array_filter($result->found ?? [], static fn(Measurement $queue): bool => $queue->jobs() > 0) === [];
        if ($isEmpty !== $wasEmpty) {
            $this->cache->keep($key, $isEmpty, self::EMPTY_SECONDS);
        }

        return $isEmpty ? null : $result;
    }

    /**
     * For any connection that is not in use.
     *
     * @param Closure(): ProbeResult $survey
     * @return ?ProbeResult Null if its server cannot be read.
     */
    public function unlessGone(string $connection, Closure $survey): ?ProbeResult
    {
        $key = "hung-connection:{$connection}";
        if ($this->cache->recall($key) === true) {
            return null;
        }
        $hungBefore = $this->deadline->hungServers();
        $result = $survey();
        if ($this->deadline->hungServers() > $hungBefore) {
            $this->cache->keep($key, true, self::HUNG_SECONDS);
        }
        $isMeasured = static fn(Measurement $queue): bool => $queue->error === null;

        return array_filter([...$result->asked, ...$result->found], $isMeasured) === [] ? null : $result;
    }

    /** Whatever listens on Redis's usual port is left alone, unless the application has some use for a Redis. */
    private function hasRedis(string $name): bool
    {
        $cache = $this->config->get('cache.stores.' . (string) $this->config->get('cache.default') . '.driver');

        return (
            $this->redis->isSetUp($name)
            || in_array('redis', [$cache, $this->config->get('session.driver'), $this->store->driver()], true)
        );
    }
}
