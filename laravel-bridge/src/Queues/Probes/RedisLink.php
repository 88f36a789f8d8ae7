<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Closure;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\RedisManager;
use QueenMonitor\Queues\Connections;

/**
 * The application's own Redis connection, opened a second time with a short timeout. By default a silent server
 * holds a call for a minute, and shortening that on the shared socket would break the application's blocking calls.
 */
final class RedisLink
{
    private const TIMEOUT_SECONDS = '2';

    /** @var array<string, Connection> */
    private array $open = [];

    public function __construct(
        private readonly Repository $config,
        private readonly Connections $connections,
    ) {}

    /** @param Closure(): list<int|string> $arguments called once Redis is connected, since naming a key may connect */
    public function evaluate(RedisQueue $driver, string $connection, string $script, Closure $arguments): mixed
    {
        $this->open[$connection] ??= $this->connect($driver, $connection);

        return $this->open[$connection]->eval($script, ...$arguments());
    }

    /** @mago-expect lint:no-ini-set(2) Both clients take a new socket's timeout from it. */
    private function connect(RedisQueue $driver, string $connection): Connection
    {
        $name = (string) ($this->connections->option($connection, 'connection') ?? 'default');
        $manager = $driver->getRedis();
        if (!$manager instanceof RedisManager || $this->isPersistent($name)) {
            return $driver->getConnection();
        }
        $usual = ini_set('default_socket_timeout', self::TIMEOUT_SECONDS);
        try {
            $redis = $manager->resolve($name);
            // Predis opens its socket at the first command.
            $redis->exists('queen-monitor');

            return $redis;
        } finally {
            if ($usual !== false) {
                ini_set('default_socket_timeout', $usual);
            }
        }
    }

    /** A persistent socket is shared with the application however it is opened. */
    private function isPersistent(string $name): bool
    {
        $places = [
            'options',
            'options.parameters',
            $name,
            "{$name}.options",
            'clusters.options',
            "clusters.{$name}.options",
        ];

        $flags = array_map(fn(string $place): mixed => $this->config->get(
            "database.redis.{$place}.persistent",
        ), $places);

        return array_filter($flags) !== [];
    }
}
