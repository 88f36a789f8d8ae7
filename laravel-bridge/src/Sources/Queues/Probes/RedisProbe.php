<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Closure;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\RedisSlots;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\Measurement;
use QueenMonitor\Sources\Queues\QueueDrivers;
use QueenMonitor\Version\ExtensionVersion;
use Throwable;

/**
 * Only a worker moves due jobs and expired reservations to the list, so with no worker they stay in their sorted
 * sets, whose scores say when they became due. The list keeps no times: its wait is the longest that can be proved.
 */
final readonly class RedisProbe
{
    /** A script holds the whole server, so each is kept to a few milliseconds. */
    private const QUEUES_PER_CALL = 40;

    public function __construct(
        private QueueDrivers $drivers,
        private RedisSearch $search,
        private TimeAtHead $heads,
        private Deadline $deadline,
    ) {}

    /** @param list<Target> $targets */
    public function survey(RedisQueue $driver, string $connection, array $targets, bool $searches): ProbeResult
    {
        $withRedis = fn(Closure $call): mixed => $this->drivers->inRedis($driver, $connection, $call);
        /** @var RedisKeys $keys */
        $keys = $withRedis(static fn(Connection $_, RedisKeys $keys): RedisKeys => $keys);

        [$names, $listing] = $searches
            ? $this->search->find($connection, $keys, $withRedis)
            : [[], new Listing($connection, 'complete')];
        $askedKeys = array_flip(array_map(static fn(Target $target): string => $keys->of($target->queue), $targets));
        $isOther = static fn(string $queue): bool => !array_key_exists($keys->of($queue), $askedKeys);
        $others = Target::each($connection, array_values(array_filter($names, $isOther)));

        $measurements = $this->measure([...$targets, ...$others], $keys, $withRedis);
        $this->heads->save($connection);
        $notAQueue = new Unanswered(
            'Its keys in Redis hold something other than a Laravel queue.',
            'Give the queue another name, or delete those keys if nothing else uses them.',
        );
        $asked = [];
        foreach ($targets as $at => $target) {
            $asked[] = $measurements[$at] ?? Measurement::failed($target, $notAQueue);
        }

        return new ProbeResult(
            $asked,
            array_values(array_filter(array_slice($measurements, count($targets)))),
            $listing,
        );
    }

    /**
     * @param list<Target> $targets
     * @param Closure(Closure(Connection): mixed): mixed $withRedis
     * @return list<?Measurement> In the same order. Null for keys that are no queue's.
     */
    private function measure(array $targets, RedisKeys $keys, Closure $withRedis): array
    {
        [$measurements, $isCluster] = [[], $keys->isCluster];
        while (count($measurements) < count($targets)) {
            // On a cluster one script cannot reach two queues.
            $next = array_slice($targets, count($measurements), $isCluster ? 1 : self::QUEUES_PER_CALL);
            $lists = array_map(static fn(Target $target): string => $keys->of($target->queue), $next);
            $now = Carbon::now()->getTimestampMs();
            try {
                $this->deadline->check();
                /** @var list<?RedisSnapshot> $snapshots */
                $snapshots = $withRedis(static fn(Connection $redis): array => self::take($redis, $lists, $now));
                $isCluster = $isCluster || $snapshots === [];
            } catch (Unanswered $fault) {
                foreach ($next as $target) {
                    $measurements[] = Measurement::failed($target, $fault);
                }
                continue;
            }
            foreach ($snapshots as $at => $snapshot) {
                $measurements[] = $snapshot === null ? null : $this->figures($next[$at], $snapshot, $now);
            }
        }

        return $measurements;
    }

    /**
     * @param list<string> $lists
     * @return list<?RedisSnapshot> Empty if the server turns out to be a cluster, which must be asked queue by queue.
     */
    private static function take(Connection $redis, array $lists, int $nowMs): array
    {
        try {
            return RedisSnapshot::take($redis, $lists, intdiv($nowMs, 1000));
        } catch (Throwable $fault) {
            return count($lists) > 1 && RedisSlots::wereCrossed($redis, $fault) ? [] : throw $fault;
        }
    }

    private function figures(Target $target, RedisSnapshot $snapshot, int $nowMs): Measurement
    {
        [$scheduled, $due, $firstDueAt] = $snapshot->delayed;
        [$held, $expired, $firstExpiresAt] = $snapshot->reserved;
        $now = intdiv($nowMs, 1000);

        return new Measurement(
            $target,
            pending: $snapshot->listed + $due + $expired,
            delayed: $scheduled - $due,
            running: $held - $expired,
            oldestWaitSeconds: self::longest([
                $snapshot->listed > 0 ? $this->waitInList($target, $snapshot, $nowMs) : 0,
                $due > 0 ? $now - (int) $firstDueAt : null,
                $expired > 0 ? $now - (int) $firstExpiresAt : null,
            ]),
        );
    }

    private function waitInList(Target $target, RedisSnapshot $snapshot, int $nowMs): ?int
    {
        $waits = array_map(fn(string $payload): ?int => $this->firstAttemptWait($payload, $nowMs), $snapshot->sample);
        if (($waits[0] ?? null) === null || sha1($snapshot->sample[0]) !== $snapshot->head) {
            $waits[] = $this->heads->seconds($target, $snapshot->head, $nowMs);
        }

        return self::longest($waits);
    }

    private function firstAttemptWait(string $payload, int $nowMs): ?int
    {
        if (!ExtensionVersion::fits() || (((array) json_decode($payload, true))['attempts'] ?? null) !== 0) {
            return null;
        }
        $dueMs = queen_monitor_first_due_ms($payload);

        return $dueMs === null ? null : max(0, intdiv($nowMs - $dueMs, 1000));
    }

    /** @param list<?int> $waits */
    private static function longest(array $waits): ?int
    {
        $known = array_filter($waits, is_int(...));

        return $known === [] ? null : max($known);
    }
}
