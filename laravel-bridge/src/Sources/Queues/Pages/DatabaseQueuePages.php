<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Pages;

use Closure;
use Generator;
use Illuminate\Database\Query\Builder;
use QueenMonitor\Native\Requests\QueuedJob;
use QueenMonitor\Servers\PayloadEnds;
use stdClass;

/**
 * Every job of a database queue, in the order of the ids. None that stays in the queue is missed: a release gives a job
 * a higher id in one transaction, and each range of ids is read by one statement.
 */
final class DatabaseQueuePages
{
    private const JOBS = 1000;

    private const BYTES = 4_000_000;

    /**
     * @param Closure(Closure(Builder): mixed): mixed $withQueue Gives a query for the queue's rows.
     * @return Generator<int, list<QueuedJob>, null, null>
     */
    public static function read(Closure $withQueue, int $retryAfter): Generator
    {
        for ($after = 0; true; $after = $last) {
            $last = (int) $withQueue(static fn(Builder $jobs): int => self::endOfPage($jobs, $after));
            if ($last === $after) {
                return null;
            }
            /** @var list<stdClass> $rows */
            $rows = $withQueue(
                static fn(Builder $jobs): array => $jobs
                    ->where('id', '>', $after)
                    ->where('id', '<=', $last)
                    ->get(['payload', 'reserved_at', 'available_at', 'attempts'])
                    ->all(),
            );

            yield array_map(
                static fn(stdClass $row): QueuedJob => new QueuedJob(
                    payload: (string) $row->payload,
                    isReserved: $row->reserved_at !== null,
                    attempts: (int) $row->attempts,
                    availableAt: $row->reserved_at === null
                        ? (int) $row->available_at
                        : (int) $row->reserved_at + $retryAfter,
                ),
                $rows,
            );
        }
    }

    private static function endOfPage(Builder $jobs, int $after): int
    {
        $size = match (PayloadEnds::driver($jobs)) {
            'pgsql' => 'length(payload::text) as size',
            'sqlsrv' => 'len(payload) as size',
            default => 'length(payload) as size',
        };
        [$last, $bytes] = [$after, 0];
        $page = $jobs->select('id')->selectRaw($size)->where('id', '>', $after)->orderBy('id')->limit(self::JOBS);
        foreach ($page->get() as $row) {
            $bytes += (int) $row->size;
            if ($last > $after && $bytes > self::BYTES) {
                break;
            }
            $last = (int) $row->id;
        }

        return $last;
    }
}
