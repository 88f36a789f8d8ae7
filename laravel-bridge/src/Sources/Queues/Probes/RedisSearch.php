<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Closure;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Unanswered;

/**
 * Finds a Redis connection's queues. Redis keeps no list of them, so every key must be looked at. A small server is
 * searched whole each time. On a large one each run takes the search a little further, and leaves it in the cache.
 *
 * @phpstan-type Progress array{
 *     scan: ?array{array<string, string>, array<array-key, true>, int}, queues: array<array-key, true>, ended_at: ?int,
 *     rest_until_ms: int
 * }
 */
final readonly class RedisSearch
{
    private const SMALL_SERVER_KEYS = 10_000;

    private const COMMAND_SECONDS = 0.75;

    private const REQUEST_SECONDS = 0.05;

    /** However many hosts ask, the search rests this many times as long as it ran. */
    private const REST_FACTOR = 9;

    /** Just under a minute, so that the scheduled check finds a pass due and scrapes seldom do. */
    private const PASS_INTERVAL_MS = 50_000;

    /** For how long a finished pass counts as a complete list. */
    private const FRESH_SECONDS = 3600;

    private const KEEP_SECONDS = 86_400;

    public function __construct(
        private Application $app,
        private Connections $connections,
        private BoundedCache $cache,
    ) {}

    /**
     * @param Closure(Closure(Connection): mixed): mixed $withRedis
     * @return array{list<string>, Listing} Queues that had a key when last seen.
     */
    public function find(string $connection, RedisKeys $keys, Closure $withRedis): array
    {
        try {
            /** @var RedisNodes $nodes */
            $nodes = $withRedis(RedisNodes::of(...));
            $size = (int) $withRedis($nodes->keyCount(...));
            $advance = static fn(RedisScan $scan, float $seconds): mixed => $withRedis(static fn() => $scan->advance(
                $nodes,
                $keys,
                new Budget($seconds),
            ));
            if ($size > self::SMALL_SERVER_KEYS) {
                return $this->resume($connection, $nodes, $size, $advance);
            }
            $advance($scan = RedisScan::begin($nodes), INF);

            return [self::names($scan->queues), new Listing($connection, 'complete')];
        } catch (Unanswered $fault) {
            $forbidden = "The queues of {$connection} cannot be listed without SCAN and DBSIZE. {$fault->getMessage()}";
            $listing = $fault->isForbidden
                ? new Listing($connection, 'unsupported', $forbidden)
                : ProbeResult::failedListing($connection, $fault);

            return [[], $listing];
        }
    }

    /**
     * @param Closure(RedisScan, float): mixed $advance
     * @return array{list<string>, Listing}
     */
    private function resume(string $connection, RedisNodes $nodes, int $size, Closure $advance): array
    {
        $key = 'redis-search:' . sha1(serialize([$this->connections->place($connection), $nodes->addresses()]));
        /** @var Progress $progress */
        $progress = $this->cache->recall($key) ?? [
            'scan' => null,
            'queues' => [],
            'ended_at' => null,
            'rest_until_ms' => 0,
        ];
        $scan = $progress['scan'] === null ? RedisScan::begin($nodes) : new RedisScan(...$progress['scan']);
        $now = Carbon::now();
        $isKept = true;

        // A rest that ends too far ahead was set by a clock that is fast.
        $restMs = $progress['rest_until_ms'] - $now->getTimestampMs();
        if ($restMs <= 0 || $restMs > (2 * self::PASS_INTERVAL_MS)) {
            $seconds = $this->app->runningInConsole() ? self::COMMAND_SECONDS : self::REQUEST_SECONDS;
            $advance($scan, $seconds);
            $restMs = $scan->isDone() ? self::PASS_INTERVAL_MS : (int) ((1 + self::REST_FACTOR) * $seconds * 1000);
            $progress = [
                'scan' => $scan->isDone() ? null : [$scan->cursors, $scan->queues, $scan->calls],
                'queues' => $scan->isDone() ? $scan->queues : $progress['queues'],
                'ended_at' => $scan->isDone() ? $now->getTimestamp() : $progress['ended_at'],
                'rest_until_ms' => $now->getTimestampMs() + $restMs,
            ];
            $isKept = $this->cache->keep($key, $progress, self::KEEP_SECONDS);
        }

        $names = self::names($progress['queues'] + $scan->queues);
        if (($progress['ended_at'] ?? 0) > ($now->getTimestamp() - self::FRESH_SECONDS)) {
            return [$names, new Listing($connection, 'complete')];
        }
        $percent = min(99, intdiv(100 * $scan->calls * RedisNodes::KEYS_PER_SCAN, $size));
        $keys = number_format($size);
        $searched = "The Redis of {$connection} has {$keys} keys, of which about {$percent}% have been searched for queues.";
        $next = $isKept
            ? 'Each run goes on from where the last one left off in the default cache.'
            : 'The search cannot go further while the default cache does not keep its place.';

        return [$names, new Listing($connection, 'partial', "{$searched} {$next}")];
    }

    /**
     * @param array<array-key, true> $queues
     * @return list<string>
     */
    private static function names(array $queues): array
    {
        return array_map(strval(...), array_keys($queues));
    }
}
