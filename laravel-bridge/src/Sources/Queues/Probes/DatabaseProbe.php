<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Measurement;
use QueenMonitor\Sources\Queues\QueueDrivers;

/** One grouped query finds and measures every queue of a table. It takes no lock and fetches no payload. */
final readonly class DatabaseProbe
{
    /** Within every database's limit on a query's parameters. */
    private const MAX_NAMES_IN_QUERY = 500;

    private const FIGURES = '
        count(*) as jobs,
        count(reserved_at) as held,
        count(case when reserved_at is null and available_at > ? then 1 end) as not_due,
        count(case when reserved_at <= ? then 1 end) as expired,
        min(case when reserved_at is null then available_at end) as first_available_at,
        min(reserved_at) as first_reserved_at';

    public function __construct(
        private Connections $connections,
        private QueueDrivers $drivers,
    ) {}

    /** @param list<Target> $targets */
    public function survey(DatabaseQueue $driver, string $connection, array $targets, bool $searches): ProbeResult
    {
        $now = Carbon::now()->getTimestamp();
        $retryAfter = $this->connections->retryAfter($connection) ?? 60;
        $names = array_map(static fn(Target $target): string => $target->queue, $targets);
        $read = static fn(Builder $table): array => self::rows(
            $table
                ->select('queue')
                ->selectRaw(self::FIGURES, [$now, $now - $retryAfter])
                ->groupBy('queue'),
            $names,
            $searches,
        );
        $rows = $this->drivers->inTable($driver, $connection, $read);

        $measure = static fn(string|int $name): Measurement => self::measurement(
            new Target($connection, (string) $name),
            $rows[$name] ?? [],
            $now,
            $retryAfter,
        );

        return new ProbeResult(
            array_map($measure, $names),
            array_map($measure, array_keys(array_diff_key($rows, array_flip($names)))),
            new Listing($connection, 'complete'),
        );
    }

    /**
     * @param list<string> $names
     * @return array<array-key, array<array-key, mixed>> By queue.
     */
    private static function rows(Builder $query, array $names, bool $searches): array
    {
        $only = !$searches && count($names) <= self::MAX_NAMES_IN_QUERY;
        $rows = [];
        foreach (($only ? $query->clone()->whereIn('queue', $names) : $query)->get() as $row) {
            $rows[(string) $row->queue] = (array) $row;
        }

        // To MySQL's usual collations "Mail" is "mail", so a group may come under a spelling that no worker uses.
        $loosely = static fn(string|int $name): string => Str::lower(Str::ascii(rtrim((string) $name)));
        $spellings = array_flip(array_map($loosely, array_keys($rows)));
        $missing = array_filter($names, static fn(string $name): bool => !array_key_exists($name, $rows));
        $respelt = [];
        foreach ($missing as $name) {
            $row = array_key_exists($loosely($name), $spellings)
                ? $query->clone()->where('queue', $name)->first()
                : null;
            if ($row !== null) {
                $rows[$name] = (array) $row;
                $respelt[] = (string) $row->queue;
            }
        }

        return array_diff_key($rows, array_flip(array_diff($respelt, $names)));
    }

    /** @param array<array-key, mixed> $row Empty for a queue with no job. */
    private static function measurement(Target $target, array $row, int $now, int $retryAfter): Measurement
    {
        $figure = static fn(string $column, int $otherwise = 0): int => (int) ($row[$column] ?? $otherwise);
        $running = $figure('held') - $figure('expired');
        $dueAt = min($now, $figure('first_available_at', $now), $figure('first_reserved_at', $now) + $retryAfter);

        return new Measurement(
            $target,
            pending: $figure('jobs') - $figure('not_due') - $running,
            delayed: $figure('not_due'),
            running: $running,
            oldestWaitSeconds: $now - $dueAt,
        );
    }
}
