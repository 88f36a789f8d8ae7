<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use Illuminate\Support\Facades\Cache;
use QueenMonitor\Sources\FailedJobs\Row;

/** For a provider without transactions. A lock in the default cache keeps two people apart. */
final readonly class ListTaker implements Taker
{
    /** A job whose taker was killed can be taken again after this long. */
    private const LOCK_SECONDS = 30;

    /** @param ?ProviderRecords $outer The application's provider, unless `$records` stands in for it. */
    public function __construct(
        private Records $records,
        private ?ProviderRecords $outer,
    ) {}

    public function take(Row $row, Closure $meanwhile): bool
    {
        return self::alone($row, function () use ($row, $meanwhile): bool {
            $record = ($this->outer ?? $this->records)->find($row);
            // The wrapper finds only a job's latest failure, but a file can hold an earlier one too.
            $record ??= $this->outer === null || $this->outer === $this->records ? null : $this->records->find($row);
            if ($record === null) {
                return false;
            }
            $meanwhile((string) data_get($record, 'payload'));
            match (true) {
                $this->outer === null => $this->records->remove($row),
                ProviderRecords::isFenced($record), $this->outer->find($row) !== null => $this->outer->forget($row),
                // It has failed again, and the provider would forget that too.
                default => $this->records->remove($row),
            };

            return true;
        });
    }

    /** @param Closure(): bool $take */
    public static function alone(Row $row, Closure $take): bool
    {
        return Cache::lock("queen-monitor:failed-job:{$row->id}", self::LOCK_SECONDS)->get($take) === true;
    }
}
