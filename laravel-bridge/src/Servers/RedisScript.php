<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\Connections\PhpRedisConnection;
use RuntimeException;

final class RedisScript
{
    /**
     * Runs a script that answers with a list that is never empty, on either client.
     *
     * @param list<string> $keys
     * @param list<string> $arguments
     * @return non-empty-list<mixed>
     */
    public static function run(Connection $redis, string $script, array $keys, array $arguments): array
    {
        $all = [...$keys, ...$arguments];
        $reply = $redis->command(
            'eval',
            $redis instanceof PhpRedisConnection ? [$script, $all, count($keys)] : [$script, count($keys), ...$all],
        );

        // phpredis answers an error with false.
        return is_array($reply) && $reply !== []
            ? array_values($reply)
            : throw new RuntimeException((string) $redis->command('getLastError'));
    }
}
