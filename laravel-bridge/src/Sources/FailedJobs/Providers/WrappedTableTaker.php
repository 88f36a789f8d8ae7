<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use QueenMonitor\Sources\FailedJobs\Row;
use RuntimeException;

/** For a table behind another provider. That one may keep more than the row, so it finds and forgets each job. */
final readonly class WrappedTableTaker implements Taker
{
    public function __construct(
        private FailedJobProviderInterface $outer,
        private Connection $database,
        private string $table,
    ) {}

    public function take(Row $row, Closure $meanwhile): bool
    {
        $record = $this->outer->find($row->id);
        if ($record === null) {
            return false;
        }
        $take = function () use ($row, $record, $meanwhile): bool {
            if (!$this->own($row)->exists()) {
                return false;
            }
            $meanwhile((string) data_get($record, 'payload'));
            $this->outer->forget($row->id);

            return $this->own($row)->exists()
                ? throw new RuntimeException("the provider did not forget the job {$row->id}")
                : true;
        };
        // Queen's provider has a lock of its own, which its workers would wait for as long as a transaction lasts.
        if (ProviderRecords::isFenced((object) $record)) {
            return ListTaker::alone($row, $take);
        }

        return $this->database->transaction(function () use ($row, $take): bool {
            // The write locks the row. A worker that fails the job again then waits, where it would find the id taken.
            $this->own($row)->update(['failed_at' => $this->database->raw('failed_at')]);

            return $take();
        });
    }

    private function own(Row $row): Builder
    {
        return $this->database->table($this->table)->useWritePdo()->where('id', $row->position);
    }
}
