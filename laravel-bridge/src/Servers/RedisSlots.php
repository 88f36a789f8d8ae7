<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\Connections\PhpRedisConnection;
use Throwable;

/** A cluster behind one address looks like a single server, until a command names keys of two slots. */
final class RedisSlots
{
    /** phpredis answers an error with false, which Laravel may turn into another fault, or into missing values. */
    public static function wereCrossed(Connection $redis, ?Throwable $fault = null): bool
    {
        $lastError = $redis instanceof PhpRedisConnection ? (string) $redis->command('getLastError') : '';
        if ($lastError !== '') {
            $redis->command('clearLastError');
        }

        return str_contains("{$fault?->getMessage()} {$lastError}", 'CROSSSLOT');
    }
}
