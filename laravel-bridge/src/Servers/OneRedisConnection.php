<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Contracts\Redis\Factory;
use Illuminate\Redis\Connections\Connection;

/** Gives a cache store the connection that we opened, whichever it asks for. */
final readonly class OneRedisConnection implements Factory
{
    public function __construct(
        private Connection $connection,
    ) {}

    public function connection(mixed $name = null): Connection
    {
        return $this->connection;
    }
}
