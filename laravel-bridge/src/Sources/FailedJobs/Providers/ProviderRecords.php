<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Illuminate\Queue\Failed\FailedJobProviderInterface;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Sources\FailedJobs\Row;
use RuntimeException;

/** Through Laravel's contract, which knows a job's id but not which of its failures is meant. */
final readonly class ProviderRecords implements Records
{
    public function __construct(
        private FailedJobProviderInterface $provider,
    ) {}

    public function all(): iterable
    {
        return array_map(static fn(mixed $record): object => (object) $record, $this->provider->all());
    }

    public function find(Row $row): ?object
    {
        $record = $this->provider->find($row->id);

        return $record !== null && self::isSame($row, (object) $record) ? (object) $record : null;
    }

    public function remove(Row $row): void
    {
        if ($this->find($row) !== null) {
            $this->forget($row);
        }
    }

    /** Whichever failure the id has now. */
    public function forget(Row $row): void
    {
        if ($this->provider->forget($row->id) !== true && $this->find($row) !== null) {
            throw new RuntimeException("the provider did not forget the job {$row->id}");
        }
    }

    public static function isSame(Row $row, object $record): bool
    {
        return (
            (string) data_get($record, 'id') === $row->id
            && (string) data_get($record, 'failed_at') === $row->failedAt
            && (
                self::isFenced($record)
                || PayloadEnds::of((string) data_get($record, 'payload')) === [
                    'head' => $row->head,
                    'tail' => $row->tail,
                ]
            )
        );
    }

    /**
     * Queen's provider adds a token for one push to each payload that it finds. That push removes the record under the
     * provider's own lock, and the provider then expects a `forget()`, which it ignores.
     */
    public static function isFenced(object $record): bool
    {
        $payload = (string) data_get($record, 'payload');

        return (
            str_contains($payload, '"retry_fence"')
            && data_get(json_decode($payload, true), '_queen.retry_fence') !== null
        );
    }
}
