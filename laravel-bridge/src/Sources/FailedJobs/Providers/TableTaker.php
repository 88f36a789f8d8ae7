<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use Illuminate\Database\Connection;
use QueenMonitor\Sources\FailedJobs\Row;

/** The delete locks the row until the commit. On the application's own connection, a database queue shares it. */
final readonly class TableTaker implements Taker
{
    public function __construct(
        private Connection $database,
        private string $table,
    ) {}

    public function take(Row $row, Closure $meanwhile): bool
    {
        return $this->database->transaction(function () use ($row, $meanwhile): bool {
            // Unprepared, since a prepared statement takes three round trips to PostgreSQL.
            $table = $this->database->getQueryGrammar()->wrapTable($this->table);
            $isOurs = (int) $this->database->getPdo()->exec("delete from {$table} where id = {$row->position}") > 0;
            if ($isOurs) {
                $meanwhile();
            }

            return $isOurs;
        });
    }
}
