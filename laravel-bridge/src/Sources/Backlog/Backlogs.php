<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Str;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\QueueSample;
use QueenMonitor\Native\Requests\SampledJob;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\Probes\RedisKeys;
use QueenMonitor\Sources\Queues\QueueDrivers;
use QueenMonitor\Sources\Queues\QueueReport;

/** Finds the queue that someone has named, and reads what it holds. */
final readonly class Backlogs
{
    /** A part of a queue with no more jobs than this is read whole. */
    public const READ_WHOLE = 5000;

    private const MAX_SAMPLED = 10;
    private const USUAL_TARGET_SECONDS = 600;

    public function __construct(
        private QueueReport $report,
        private Connections $connections,
        private QueueDrivers $drivers,
        private Deadline $deadline,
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

    /** @throws Unavailable */
    public static function targetSeconds(?string $typed): int
    {
        return Str::trim($typed ?? '') === ''
            ? self::USUAL_TARGET_SECONDS
            : (int) Times::seconds('The time to drain in', (string) $typed, atLeast: 1);
    }

    /** @throws Unavailable */
    public function measure(Reports $reports, Target $target): QueueFact
    {
        return (
            $this->report->gatherOne($reports, $target)->queues[0] ?? throw new Unavailable(
                'unavailable',
                "{$target->connection}:{$target->queue} cannot be measured. For why: php artisan queen:queues",
            )
        );
    }

    /**
     * Its workers' other queues bear on its state, so all are measured.
     *
     * @return array{QueueFact, QueueFacts}
     * @throws Unavailable
     */
    public function amongAll(Reports $reports, Target $target): array
    {
        $facts = $this->report->gather($reports);
        $queue = $facts->named($target->connection, $target->queue) ?? $this->measure($reports, $target);
        if ($queue->pending === null) {
            throw new Unavailable(
                'unavailable',
                trim("{$queue->error} {$queue->cure}")
                ?: "The driver does not say how many jobs {$queue->name()} holds.",
            );
        }
        if ($facts->storeError === null && !$queue->isInUse()) {
            $facts->requireListed($queue);
        }

        return [$queue, $facts->with($queue)];
    }

    /**
     * @param list<QueueFact> $queues
     * @return list<QueueSample> Of those whose driver can be looked into.
     * @throws Unavailable
     */
    public function samples(array $queues): array
    {
        $sample = function (QueueFact $queue): ?QueueSample {
            $jobs = $this->jobs($queue);

            return $jobs === null ? null : new QueueSample($queue->connection, $queue->queue, $jobs);
        };

        return array_values(array_filter(array_map($sample, $queues)));
    }

    /**
     * It never throws.
     *
     * @param array<QueueFact> $queues
     * @return array{list<QueueSample>, list<QueueFact>} With the queues that were not sampled.
     */
    public function samplesOfTheDeepest(array $queues): array
    {
        [$samples, $others] = [[], []];
        usort($queues, static fn(QueueFact $a, QueueFact $b): int => (int) $b->pending <=> (int) $a->pending);
        foreach ($queues as $queue) {
            $isWanted = count($samples) < self::MAX_SAMPLED && $queue->error === null;
            $own = $isWanted ? rescue(fn(): array => $this->samples([$queue]), [], report: false) : [];
            [$samples, $others] = $own === [] ? [$samples, [...$others, $queue]] : [[...$samples, ...$own], $others];
        }

        return [$samples, $others];
    }

    /**
     * @return list<SampledJob>|null Each with the number that it stands for. Null if the driver cannot be looked into.
     * @throws Unavailable
     */
    private function jobs(QueueFact $queue): ?array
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
