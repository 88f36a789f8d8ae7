<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Database\Events\QueryExecuted;
use Illuminate\Http\Client\Events\ConnectionFailed;
use Illuminate\Http\Client\Events\RequestSending;
use Illuminate\Http\Client\Events\ResponseReceived;
use Illuminate\Queue\Jobs\DatabaseJob;
use QueenMonitor\Native\FaultLog;
use Throwable;
use WeakReference;

/** Tells the extension of a job's queries and HTTP calls. Bindings, addresses and bodies are never passed. */
final class ResourceWatch
{
    /** @var WeakReference<DatabaseJob>|null */
    public ?WeakReference $databaseJob = null;

    public function __construct(
        private readonly Dispatcher $events,
        private readonly Repository $config,
        private readonly FaultLog $faults,
    ) {}

    /** At the first attempt, so that a web request pays nothing. */
    public function begin(): void
    {
        $this->events->listen(QueryExecuted::class, $this->queried(...));
        $this->events->listen(RequestSending::class, static fn() => \queen_monitor_http_sent());
        $this->events->listen(
            [ResponseReceived::class, ConnectionFailed::class],
            static fn() => \queen_monitor_http_answered(),
        );
    }

    private function queried(QueryExecuted $query): void
    {
        try {
            $job = $this->databaseJob?->get();
            if ($job === null || !$job->isDeletedOrReleased() || !$this->isTheQueues($query, $job)) {
                \queen_monitor_query_ran(
                    (string) $query->sql,
                    (string) $query->connection->getDriverName(),
                    (float) $query->time,
                );
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    /** The database driver deletes or releases a job before its attempt ends. */
    private function isTheQueues(QueryExecuted $query, DatabaseJob $job): bool
    {
        $table = (string) $this->config->get("queue.connections.{$job->getConnectionName()}.table", 'jobs');

        return str_contains((string) $query->sql, (string) $query->connection->getQueryGrammar()->wrapTable($table));
    }
}
