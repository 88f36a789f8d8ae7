<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Redis\Connections\PhpRedisClusterConnection;
use Illuminate\Redis\Connections\PredisClusterConnection;
use Illuminate\Support\Str;

/** The keys that a Redis queue driver gives its queues, without the client's prefix. */
final readonly class RedisKeys
{
    /** Stands for a name. Asked about a real one, the driver would follow `Queue::forward`. */
    private const ANY_QUEUE = 'queen-monitor-any-queue';

    public bool $isCluster;

    /** What every queue's key starts with. */
    public string $start;

    private string $end;

    private bool $addsHashTag;

    public function __construct(RedisQueue $driver, Connection $redis)
    {
        $this->isCluster = $redis instanceof PhpRedisClusterConnection || $redis instanceof PredisClusterConnection;
        [$this->start, $this->end] = explode(self::ANY_QUEUE, $driver->getQueue(self::ANY_QUEUE), 2) + ['', ''];
        // From Laravel 13.5. Calling the method would open the application's own connection, which has no timeout.
        $this->addsHashTag = $this->isCluster && method_exists($driver::class, 'getQueueRedisKey');
    }

    public function of(string $queue): string
    {
        $needsTag = $this->addsHashTag && preg_match('/^[^{]*\{[^}]+\}/', $queue) !== 1;

        return $this->start . ($needsTag ? "{{$queue}}" : $queue) . $this->end;
    }

    /** The queue that a key belongs to, from what follows `$start`. Null if the driver would never use that key. */
    public function queueOf(string $rest): ?string
    {
        $rest = (string) preg_replace('/:(delayed|reserved|notify)$/D', '', $rest);
        $name = $this->end === '' ? $rest : Str::beforeLast($rest, $this->end);
        $bare = $this->addsHashTag ? (string) preg_replace('/^\{(.+)\}$/Ds', '$1', $name) : $name;
        // A cluster cannot hold a queue whose keys lie in different slots.
        $isUsable = !$this->isCluster || str_contains($this->start . $rest, '{');

        return match (true) {
            $name === '' || !$isUsable => null,
            $this->of($bare) === $this->start . $rest => $bare,
            $this->of($name) === $this->start . $rest => $name,
            default => null,
        };
    }
}
