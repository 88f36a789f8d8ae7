<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Illuminate\Contracts\Queue\Factory;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Support\Carbon;
use QueenMonitor\Queues\Connections;
use QueenMonitor\Queues\Measurement;
use QueenMonitor\Queues\Target;

/** One aggregate query to a queue. It takes no lock and fetches no payload. */
final class DatabaseProbe
{
    private const MAX_DISCOVERED_QUEUES = 100;

    private const FIGURES = '
        count(*) as jobs,
        count(reserved_at) as held,
        count(case when reserved_at is null and available_at > ? then 1 end) as not_due,
        count(case when reserved_at <= ? then 1 end) as expired,
        min(case when reserved_at is null then available_at end) as first_available_at,
        min(reserved_at) as first_reserved_at';

    public function __construct(
        private readonly Factory $queues,
        private readonly Connections $connections,
    ) {}

    public function measure(DatabaseQueue $driver, Target $target): Measurement
    {
        $now = Carbon::now()->getTimestamp();
        $retryAfter = (int) ($this->connections->option($target->connection, 'retry_after') ?? 60);
        /** @var array<string, int|numeric-string|null> $row */
        $row = (array) $this
            ->table($driver, $target->connection)
            ->selectRaw(self::FIGURES, [$now, $now - $retryAfter])
            ->where('queue', $driver->getQueue($target->queue))
            ->first();

        $running = (int) $row['held'] - (int) $row['expired'];
        $dueAt = min(
            $now,
            (int) ($row['first_available_at'] ?? $now),
            (int) ($row['first_reserved_at'] ?? $now) + $retryAfter,
        );

        return new Measurement(
            pending: (int) $row['jobs'] - (int) $row['not_due'] - $running,
            delayed: (int) $row['not_due'],
            running: $running,
            oldestWaitSeconds: $now - $dueAt,
        );
    }

    /**
     * Steps through the index on `queue`, one look-up to a name. `DISTINCT` would visit every job.
     *
     * @return list<string>
     */
    public function queueNames(string $connection): array
    {
        $driver = $this->queues->connection($connection);
        $names = [];
        $name = '';
        while ($driver instanceof DatabaseQueue && count($names) < self::MAX_DISCOVERED_QUEUES) {
            $name = (string) $this->table($driver, $connection)->where('queue', '>', $name)->min('queue');
            if ($name === '') {
                break;
            }
            $names[] = $name;
        }

        return $names;
    }

    private function table(DatabaseQueue $driver, string $connection): Builder
    {
        return $driver->getDatabase()->table((string) $this->connections->option($connection, 'table'));
    }
}
