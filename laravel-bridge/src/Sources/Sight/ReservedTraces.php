<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Sight;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use QueenMonitor\Native\Requests\JobTrace;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Servers\RedisScript;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use stdClass;

/** Some of the reserved jobs of database and Redis queues, with when each was taken. */
final readonly class ReservedTraces
{
    private const QUEUES = 10;

    private const JOBS_A_QUEUE = 20;

    /** Gives the reservations that expire first, each with that time and the ends of its payload. */
    private const SCRIPT = <<<'LUA'
        local jobs, ends, reply = redis.call('zrangebyscore', KEYS[1], '(' .. ARGV[1], '+inf', 'withscores', 'limit', 0, ARGV[2]), tonumber(ARGV[3]), {0}
        for at = 1, #jobs, 2 do
            local job = jobs[at]
            reply[#reply + 1] = #job > 2 * ends and {jobs[at + 1], job:sub(1, ends), job:sub(-ends)} or {jobs[at + 1], job}
        end
        return reply
        LUA;

    public function __construct(
        private QueueDrivers $drivers,
        private Connections $connections,

        private Deadline $deadline,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @return list<JobTrace>
     */
    public function on(array $queues): array
    {
        $busy = array_filter(
            $queues,
            fn(QueueFact $queue): bool => (
                (int) $queue->running > 0
                && in_array($this->connections->driver($queue->connection), ['database', 'redis'], true)
            ),
        );
        $beyondItsWorkers = static fn(QueueFact $queue): int => (int) $queue->running - (int) $queue->workers;
        usort($busy, static fn(QueueFact $a, QueueFact $b): int => $beyondItsWorkers($b) <=> $beyondItsWorkers($a));

        $traces = [];
        foreach (array_slice($busy, 0, self::QUEUES) as $queue) {
            try {
                $this->deadline->check();
                foreach ($this->read($queue) as [$at, $head, $tail]) {
                    // Two connections can lead to the same jobs.
                    $traces[$head] ??= new JobTrace(
                        connection: $queue->connection,
                        queue: $queue->queue,
                        at: max(0, $at),
                        head: $head,
                        tail: $tail,
                    );
                }
            } catch (Unanswered) {
                // The queue was measured a moment ago, and the next look will name its server.
                continue;
            }
        }

        return array_values($traces);
    }

    /**
     * @return list<array{int, string, ?string}>
     * @throws Unanswered
     */
    private function read(QueueFact $queue): array
    {
        $driver = $this->drivers->of($queue->connection);

        return match (true) {
            $driver instanceof DatabaseQueue => $this->inTheTable($driver, $queue),
            $driver instanceof RedisQueue => $this->inRedis($driver, $queue),
            default => [],
        };
    }

    /** @return list<array{int, string, ?string}> */
    private function inTheTable(DatabaseQueue $driver, QueueFact $queue): array
    {
        $expired = time() - ($this->connections->retryAfter($queue->connection) ?? 60);
        // Reserved jobs are the oldest, and the limit ends the search once they have been found.
        $read = static fn(Builder $table): array => PayloadEnds::select($table->select('reserved_at'))
            ->where('queue', $queue->queue)
            ->where('reserved_at', '>', $expired)
            ->orderBy('id')
            ->limit(min(self::JOBS_A_QUEUE, (int) $queue->running))
            ->get()
            ->all();

        return array_values(array_map(
            static fn(stdClass $row): array => [
                (int) $row->reserved_at,
                (string) $row->head,
                $row->tail === null ? null : (string) $row->tail,
            ],
            $this->drivers->inTable($driver, $queue->connection, $read),
        ));
    }

    /** @return list<array{int, string, ?string}> */
    private function inRedis(RedisQueue $driver, QueueFact $queue): array
    {
        $read = static fn(RedisConnection $redis, RedisKeys $keys): array => RedisScript::run(
            $redis,
            self::SCRIPT,
            [$keys->of($queue->queue) . ':reserved'],
            [(string) time(), (string) self::JOBS_A_QUEUE, (string) PayloadEnds::CHARACTERS],
        );
        $retryAfter = $this->shortestRetryAfter($queue->connection);
        /** @var list<array{0: string, 1: string, 2?: string}> $jobs */
        $jobs = array_slice($this->drivers->inRedis($driver, $queue->connection, $read), 1);

        return array_map(static fn(array $job): array => [
            (int) $job[0] - $retryAfter,
            $job[1],
            $job[2] ?? null,
        ], $jobs);
    }

    /** Redis keeps only when a reservation expires. With the shortest, no job seems to have been taken too early. */
    private function shortestRetryAfter(string $connection): int
    {
        $seconds = $this->connections->retryAfter($connection) ?? 60;
        foreach ($this->connections->names() as $name) {
            if (
                $this->connections->driver($name) === 'redis'
                && $this->connections->place($name) === $this->connections->place($connection)
            ) {
                $seconds = min($seconds, $this->connections->retryAfter($name) ?? 60);
            }
        }

        return $seconds;
    }
}
