<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Sight;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Database\Connection;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\JobTrace;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Settings\Settings;
use Throwable;

/** The newest failed jobs, from the providers that can give a few cheaply: the two tables and the file. */
final readonly class FailedTraces
{
    private const ROWS = 100;

    /** `failed_at` has no index, so only the newest ids are looked at. Some databases skip ids. */
    private const IDS = 2000;

    /** `failed_at` has no time zone, and zones lie this far apart. */
    private const ZONE_HOURS = 26;

    public function __construct(
        private Container $container,
        private Repository $config,
        private Connections $connections,
        private BoundedDatabase $databases,
    ) {}

    /** @return array{list<JobTrace>, bool} Oldest first, and whether older ones were left unread. */
    public function newest(string $window): array
    {
        $hours = (int) $window * (str_ends_with($window, 'd') ? 24 : 1);
        try {
            $rows = match ($this->config->get('queue.failed.driver')) {
                'database', 'database-uuids' => $this->inTheTable(Carbon::now()->subHours($hours + self::ZONE_HOURS)),
                'file' => $this->inTheFile(),
                default => [],
            };
        } catch (Throwable) {
            // An application need have no such table. The doctor names that, and one that cannot be read.
            $rows = [];
        }
        $traces = [];
        foreach (array_reverse($rows) as $row) {
            // A worker also logs a job that another job ran with `dispatchSync`.
            if ($this->connections->holdsJobs((string) $row['connection'])) {
                $traces[] = new JobTrace(
                    connection: (string) $row['connection'],
                    queue: $this->connections->queueName((string) $row['connection'], (string) $row['queue']),
                    at: max(0, (int) strtotime((string) $row['failed_at'])),
                    head: (string) $row['head'],
                    tail: $row['tail'] === null ? null : (string) $row['tail'],
                );
            }
        }

        return [$traces, count($rows) >= self::ROWS];
    }

    /** @return list<array<array-key, mixed>> Newest first. */
    private function inTheTable(Carbon $since): array
    {
        $table = Settings::typed($this->config->get('queue.failed.table'));

        return $this->databases->use(
            Settings::typed($this->config->get('queue.failed.database')),
            static fn(Connection $database): array => array_values(array_map(
                static fn(object $row): array => (array) $row,
                PayloadEnds::select($database->table($table)->select(['connection', 'queue', 'failed_at']))
                    ->where('id', '>', (int) $database->table($table)->max('id') - self::IDS)
                    ->where('failed_at', '>=', $since)
                    ->orderByDesc('id')
                    ->limit(self::ROWS)
                    ->get()
                    ->all(),
            )),
        );
    }

    /** @return list<array<array-key, mixed>> Newest first. */
    private function inTheFile(): array
    {
        /** @var FailedJobProviderInterface $provider */
        $provider = $this->container->make('queue.failer');

        return array_values(array_map(
            static fn(mixed $job): array => [...((array) $job), ...PayloadEnds::of((string) data_get($job, 'payload'))],
            array_slice($provider->all(), 0, self::ROWS),
        ));
    }
}
