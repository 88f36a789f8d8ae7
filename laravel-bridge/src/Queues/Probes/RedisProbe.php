<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Illuminate\Queue\RedisQueue;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Extension;
use QueenMonitor\Queues\Measurement;
use QueenMonitor\Queues\Target;
use ReflectionMethod;
use RuntimeException;

/**
 * Only a worker moves due jobs and expired reservations to the list, so with no worker they stay in their sorted
 * sets, whose scores say when they became due. The list keeps no times: its wait is the longest that can be proved.
 */
final class RedisProbe
{
    /** One snapshot, which writes nothing. It looks at 23 jobs at most, and returns those that may be first attempts. */
    private const SNAPSHOT = <<<'LUA'
        local now = ARGV[1]
        local function sorted(key)
            local first = redis.call('zrange', key, 0, 0, 'withscores')[2]
            return {redis.call('zcard', key), redis.call('zcount', key, '-inf', now), first or now}
        end
        local length, head, sample, bytes = redis.call('llen', KEYS[1]), '', {}, 0
        local places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 24, 32, 64, 128, 256, 512, 1024, 4096, -1}
        for _, place in ipairs(places) do
            local job = bytes < 1048576 and redis.call('lindex', KEYS[1], place)
            if job then
                bytes = bytes + #job
                if place == 0 then head = redis.sha1hex(job) end
                if string.find(job, '"attempts":0', 1, true) then sample[#sample + 1] = job end
            end
        end
        return {length, sorted(KEYS[2]), sorted(KEYS[3]), head, sample}
        LUA;

    public function __construct(
        private readonly RedisLink $link,
        private readonly HeadSightings $sightings,
        private readonly Extension $extension,
    ) {}

    public function measure(RedisQueue $driver, Target $target): Measurement
    {
        $now = Carbon::now()->getTimestamp();
        $snapshot = $this->link->evaluate($driver, $target->connection, self::SNAPSHOT, static function () use (
            $driver,
            $target,
            $now,
        ): array {
            $key = self::key($driver, $target->queue);

            return [3, $key, "{$key}:delayed", "{$key}:reserved", (string) $now];
        });
        // phpredis answers an error with false.
        if (!is_array($snapshot)) {
            throw new RuntimeException('Redis refused to read the queue. Check that its keys hold a Laravel queue.');
        }
        /** @var array{int, array{int, int, string}, array{int, int, string}, string, list<string>} $snapshot */
        [$listed, [$scheduled, $due, $firstDueAt], [$held, $expired, $firstExpiresAt], $head, $sample] = $snapshot;

        $waits = array_filter(
            [
                $listed > 0 ? $this->waitInList($target, $head, $sample) : 0,
                $due > 0 ? $now - (int) $firstDueAt : null,
                $expired > 0 ? $now - (int) $firstExpiresAt : null,
            ],
            is_int(...),
        );

        return new Measurement(
            pending: $listed + $due + $expired,
            delayed: $scheduled - $due,
            running: $held - $expired,
            oldestWaitSeconds: $waits === [] ? null : max($waits),
        );
    }

    /** @param list<string> $sample */
    private function waitInList(Target $target, string $head, array $sample): ?int
    {
        $waits = array_map($this->firstAttemptWait(...), $sample);
        if (($waits[0] ?? null) === null || sha1($sample[0]) !== $head) {
            $waits[] = $this->sightings->secondsSinceFirst($target, $head);
        }
        $waits = array_filter($waits, is_int(...));

        return $waits === [] ? null : max($waits);
    }

    private function firstAttemptWait(string $payload): ?int
    {
        if ($this->extension->problem() !== null || data_get(json_decode($payload, true), 'attempts') !== 0) {
            return null;
        }
        $dueMs = queen_monitor_first_due_ms($payload);

        return $dueMs === null ? null : max(0, intdiv(Carbon::now()->getTimestampMs() - $dueMs, 1000));
    }

    /** From Laravel 13.5 the driver adds a hash tag on a cluster, in a method that is not public. */
    private static function key(RedisQueue $driver, string $queue): string
    {
        return method_exists($driver, 'getQueueRedisKey')
            ? (string) (new ReflectionMethod($driver, 'getQueueRedisKey'))->invoke($driver, $queue)
            : $driver->getQueue($queue);
    }
}
