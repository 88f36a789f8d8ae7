<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;

/**
 * Laravel Cloud's managed queues. Their workers look for neither a pause nor a restart, and hand their failed jobs to
 * Cloud, which lists them to nobody. Only a worker's own process shows any of that, so it is known by the driver.
 */
final readonly class ManagedQueues
{
    public function __construct(
        private Connections $connections,
    ) {}

    public function includes(string $connection): bool
    {
        return $this->connections->driver($this->connections->source($connection)) === 'cloud';
    }

    /** @return list<string> The queues that Cloud has made for the connection. */
    public function of(string $connection): array
    {
        $queues = (array) $this->connections->option($connection, 'queues');

        return array_map(strval(...), array_is_list($queues) ? $queues : array_keys($queues));
    }

    /** @throws Unavailable */
    public function refuseSignal(string $connection, string $signal): void
    {
        if ($this->includes($connection)) {
            throw new Unavailable(
                'invalid',
                "The workers of Laravel Cloud's managed queues obey no {$signal} from the application. Use Cloud's own dashboard.",
            );
        }
    }

    public function noFailedJob(): string
    {
        return $this->failedJobsNotices() === []
            ? 'There is no failed job.'
            : 'The application itself keeps no failed job.';
    }

    /** @return list<string> What every list of failed jobs must admit. */
    public function failedJobsNotices(): array
    {
        return array_map(
            static fn(string $connection): string => (
                "The failed jobs of the connection {$connection} are not among these: Laravel Cloud keeps them. Retry or "
                . "delete them in Cloud's own dashboard. Their attempts are in our failures and history."
            ),
            array_values(array_filter(
                $this->connections->names(),
                fn(string $connection): bool => $this->connections->driver($connection) === 'cloud',
            )),
        );
    }
}
