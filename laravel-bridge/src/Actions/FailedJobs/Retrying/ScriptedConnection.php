<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Closure;
use Illuminate\Redis\Connections\Connection;

/** A Redis connection whose scripts pass through a closure. All else goes to the real one. */
final class ScriptedConnection extends Connection
{
    /** @param Closure(Connection, string, int, list<mixed>): mixed $run */
    public function __construct(
        private readonly Connection $real,
        private readonly Closure $run,
    ) {
        /** @var \Redis $client As Laravel declares it. It may be Predis's. */
        $client = $real->client();
        $this->client = $client;
    }

    public function eval(string $script, int $keys, mixed ...$arguments): mixed
    {
        return ($this->run)($this->real, $script, $keys, array_values($arguments));
    }

    public function isCluster(): bool
    {
        return $this->real->isCluster();
    }

    /**
     * @param array<array-key, mixed>|string $channels
     * @param string $method
     */
    public function createSubscription(mixed $channels, Closure $callback, mixed $method = 'subscribe'): void
    {
        $this->real->createSubscription($channels, $callback, $method);
    }

    /**
     * @param string $method
     * @param array<array-key, mixed> $parameters
     */
    public function __call(mixed $method, mixed $parameters): mixed
    {
        /** @var callable(mixed...): mixed $call */
        $call = [$this->real, $method];

        return $call(...$parameters);
    }
}
