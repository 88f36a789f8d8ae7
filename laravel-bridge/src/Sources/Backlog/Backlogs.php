<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\BacklogReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\SampledJob;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;

/** What one queue holds, and how long it will take to drain. */
final readonly class Backlogs
{
    /** A part of a queue with no more jobs than this is read whole. */
    public const READ_WHOLE = 5000;

    private const USUAL_TARGET_SECONDS = 600;

    public function __construct(
        private QueueReport $report,
        private Connections $connections,
        private QueueDrivers $drivers,
        private Deadline $deadline,
        private Coverage $coverage,
    ) {}

    /**
     * From `redis:mail`, or from a queue or a connection alone.
     *
     * @throws Unavailable
     */
    public function named(string $typed): Target
    {
        $name = Str::trim($typed);
        $isConnection = fn(string $text): bool => in_array($text, $this->connections->names(), true);
        [$connection, $queue] = str_contains($name, ':') || $isConnection($name)
            ? array_map(trim(...), explode(':', $name, 2)) + ['', '']
            : [$this->connections->default(), $name];
        $connection = $isConnection($connection) ? $connection : strtolower($connection);

        return match (true) {
            !$isConnection($connection) => throw new Unavailable(
                'invalid',
                'There is no connection ['
                . Str::limit($connection, 60)
                . '] in config/queue.php. Name a queue as in '
                . "{$this->connections->default()}:default.",
            ),
            !$this->connections->holdsJobs($connection) => throw new Unavailable(
                'invalid',
                "The connection [{$connection}] has no queue: its jobs run where they are dispatched.",
            ),
            default => new Target(
                $connection,
                $queue === '' ? $this->connections->defaultQueues($connection)[0] : $queue,
            ),
        };
    }

    /**
     * @return array{QueueFact, bool} The queue, and whether the application is in maintenance mode.
     * @throws Unavailable
     */
    public function measure(Reports $reports, Target $target): array
    {
        $facts = $this->report->gatherOne($reports, $target)->seenAs($this->coverage->of($reports));
        $queue = $facts->queues[0] ?? throw new Unavailable(
            'unavailable',
            "{$target->connection}:{$target->queue} cannot be measured. For why: php artisan queen:queues",
        );

        return [$queue, $facts->maintenance === true];
    }

    /**
     * @param ?string $within As typed: the time that `workersNeeded` is for.
     * @throws Unavailable
     */
    public function describe(Reports $reports, QueueFact $queue, bool $isInMaintenance, ?string $within): BacklogReport
    {
        $seconds = Str::trim($within ?? '') === ''
            ? self::USUAL_TARGET_SECONDS
            : Times::seconds('The time to drain in', (string) $within, atLeast: 1);
        if ($queue->pending === null) {
            throw new Unavailable(
                'unavailable',
                trim("{$queue->error} {$queue->cure}")
                ?: "The driver does not say how many jobs {$queue->name()} holds.",
            );
        }

        return $reports->drain(
            connection: $queue->connection,
            queue: $queue->queue,
            workedAs: $queue->workedAs,
            pending: $queue->pending,
            delayed: $queue->delayed,
            running: $queue->running,
            oldestWaitSeconds: $queue->oldestWaitSeconds,
            workers: $queue->workers,
            isHeld: $isInMaintenance ? true : $queue->paused,
            sample: $this->sample($queue),
            withinSeconds: (int) $seconds,
            nowMs: Carbon::now()->getTimestampMs(),
        );
    }

    /**
     * @return list<SampledJob>|null Each with the number that it stands for. Null if the driver cannot be looked into.
     * @throws Unavailable
     */
    private function sample(QueueFact $queue): ?array
    {
        $driver = $this->drivers->of($queue->connection);
        $retryAfter = $this->connections->retryAfter($queue->connection) ?? 60;
        $ofTable = static fn(Builder $table): array => DatabaseSampler::take($table, $queue, $retryAfter);
        $ofRedis = static fn(Connection $redis, RedisKeys $keys): array => RedisSampler::take(
            $redis,
            $keys->of($queue->queue),
        );
        $this->deadline->check();

        return match (true) {
            $driver instanceof RedisQueue => $this->drivers->inRedis($driver, $queue->connection, $ofRedis),
            $driver instanceof DatabaseQueue => $this->drivers->inTable($driver, $queue->connection, $ofTable),
            default => null,
        };
    }
}
