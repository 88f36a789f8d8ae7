<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

/**
 * The reports that checks share, each read once.
 *
 * @phpstan-type Worker array{host: string, pid: int, connection: string, queues: list<string>, once: bool, timeout: int,
 *     max_jobs: int, max_time: int, retry_after: ?int, after_commit: bool, cache_store: string, cache_driver: string,
 *     last_restart: ?int, started_at: string}
 * @phpstan-type Fleet array{queues: list<array{connection: string, queue: string}>, dropped: int, restarts: list<int>,
 *     hosts: list<array{host: string, clock_skew_seconds: int}>}
 */
final class Evidence
{
    /** @var array<string, array<array-key, mixed>|null> */
    private array $answers = [];

    private ?string $fault = null;

    public function __construct(
        public readonly Reports $reports,
    ) {}

    /**
     * @param array<string, mixed> $parameters
     * @return array<array-key, mixed>|null Null if it could not be read.
     */
    public function report(string $ask, array $parameters = []): ?array
    {
        if (!array_key_exists($ask, $this->answers)) {
            try {
                $this->answers[$ask] = $this->reports->ask($ask, $parameters);
            } catch (Unavailable $unavailable) {
                $this->fault ??= $unavailable->getMessage();
                $this->answers[$ask] = null;
            }
        }

        return $this->answers[$ask];
    }

    /** Why the first report that could not be read could not. */
    public function fault(): ?string
    {
        return $this->fault;
    }

    /** @return list<Worker> The live ones. */
    public function workers(): array
    {
        /** @var list<Worker> */
        return $this->report('workers')['workers'] ?? [];
    }

    /** @return Fleet|null */
    public function fleet(): ?array
    {
        /** @var Fleet|null */
        return $this->report('fleet');
    }
}
