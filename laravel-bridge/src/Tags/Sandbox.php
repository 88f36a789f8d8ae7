<?php

declare(strict_types=1);

namespace QueenMonitor\Tags;

use Closure;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Database\Connection;
use Illuminate\Database\DatabaseManager;
use Illuminate\Database\Events\ConnectionEstablished;
use Illuminate\Queue\Worker;
use LogicException;
use QueenMonitor\Native\FaultLog;
use Throwable;
use WeakMap;

/** Runs the application's `tags()` and `getKey()` so that they cannot throw, warn or query during a dispatch. */
final class Sandbox
{
    /** The method that is running, if any. */
    private ?string $running = null;

    /** What went wrong in it, until that is logged. */
    private ?string $fault = null;

    private ?DatabaseManager $database = null;

    /** @var WeakMap<Connection, true> */
    private WeakMap $watched;

    public function __construct(
        private readonly Container $app,
        private readonly FaultLog $faults,
    ) {
        $this->watched = new WeakMap();
    }

    /**
     * @template T
     * @param Closure(): T $work
     * @return T|null Null if it threw, or if this is a dispatch made by such a method, which could recurse for ever.
     */
    public function run(string $class, string $method, Closure $work): mixed
    {
        if ($this->running !== null && $this->isOnTheStack()) {
            return null;
        }

        $this->watchConnections();
        $this->running = "{$class}::{$method}()";
        set_error_handler(static fn(): bool => true);
        try {
            return $work();
        } catch (Throwable $fault) {
            // Not its message, which could hold the job's data.
            $this->fault ??=
                "{$this->running} threw "
                . $fault::class
                . " at {$fault->getFile()}:{$fault->getLine()}, so the job was queued without those tags.";

            return null;
        } finally {
            restore_error_handler();
            $this->running = null;
            // Only after the method has ended, because the log may be a database table.
            $this->logFault();
        }
    }

    private function watchConnections(): void
    {
        if (
            $this->database === null
            && $this->app->bound('db')
            && ($database = $this->app->make('db')) instanceof DatabaseManager
        ) {
            $this->database = $database;
            $events = $this->app->make(Dispatcher::class);
            $events->listen(ConnectionEstablished::class, function (ConnectionEstablished $event): void {
                $this->watch($event->connection);
            });
        }

        foreach ($this->database?->getConnections() ?? [] as $connection) {
            $this->watch($connection);
        }
    }

    private function watch(Connection $connection): void
    {
        if (!$this->watched->offsetExists($connection)) {
            $this->watched[$connection] = true;
            $connection->beforeExecuting($this->refuseQuery(...));
            $connection->beforeStartingTransaction($this->refuseQuery(...));
        }
    }

    private function refuseQuery(): void
    {
        if ($this->running !== null && $this->isOnTheStack()) {
            $this->fault =
                "{$this->running} tried to run a database query while a job was being tagged, and was stopped. "
                . 'Build tags from what is already loaded, such as $order->customer_id in place of $order->customer->id.';

            throw new LogicException('No query may run while a job is being tagged.');
        }
    }

    /** Other code can run before `run()` ends: another fiber, a shutdown function, a worker's timeout handler. */
    private function isOnTheStack(): bool
    {
        /** @var list<array{class?: string, function: string}> $callers The stack above the method that called this one. */
        $callers = \array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 2);
        foreach ($callers as $frame) {
            $class = $frame['class'] ?? null;
            if ($class === Worker::class || $class === self::class && $frame['function'] === 'run') {
                return $class === self::class;
            }
        }

        return false;
    }

    private function logFault(): void
    {
        if ($this->fault !== null) {
            [$fault, $this->fault] = [$this->fault, null];
            $this->faults->report($fault);
        }
    }
}
