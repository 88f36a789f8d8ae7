<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Illuminate\Queue\Failed\FileFailedJobProvider;
use QueenMonitor\Sources\FailedJobs\Row;
use ReflectionMethod;

/** Laravel's file, under its provider's lock: it is written in place, and `forget()` takes every failure of a job. */
final readonly class FileRecords implements Records
{
    public function __construct(
        private FileFailedJobProvider $provider,
    ) {}

    /** @return list<object> */
    public function all(): array
    {
        /** @var list<object> */
        return $this->call('lock', $this->provider->all(...));
    }

    public function find(Row $row): ?object
    {
        $records = $this->all();

        return $records[self::place($row, $records) ?? -1] ?? null;
    }

    public function remove(Row $row): void
    {
        $this->call('lock', function () use ($row): void {
            /** @var list<object> $records */
            $records = $this->provider->all();
            unset($records[self::place($row, $records) ?? -1]);
            $this->call('write', array_values($records));
        });
    }

    /**
     * The index of the oldest match: a job that fails again within the second can leave a record that looks the same.
     *
     * @param list<object> $records Newest first.
     */
    private static function place(Row $row, array $records): ?int
    {
        $isSame = static fn(object $own): bool => ProviderRecords::isSame($row, $own);

        return array_key_last(array_filter($records, $isSame));
    }

    private function call(string $method, mixed $argument): mixed
    {
        return (new ReflectionMethod($this->provider, $method))->invoke($this->provider, $argument);
    }
}
