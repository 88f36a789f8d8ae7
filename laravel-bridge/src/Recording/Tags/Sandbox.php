<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Tags;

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
    /** The class whose method is running, if any. */
    private ?string $subject = null;

    private string $method = '';

    /** @var array<string, string> What went wrong in each method, until that is logged. */
    private array $faults = [];

    /** @var Closure(): bool */
    private readonly Closure $ignore;

    private ?DatabaseManager $database = null;

    /** @var WeakMap<Connection, true> */
    private WeakMap $watched;

    public function __construct(
        private readonly Container $app,
        private readonly FaultLog $log,
    ) {
        $this->watched = new WeakMap();
        $this->ignore = static fn(): bool => true;
    }

    /**
     * @template S of object|string
     * @template T
     * @param array<int, S> $subjects Those whose method is run, or their classes.
     * @param Closure(S): T $work
     * @return array<int, T|null> Null for one that threw, and for all in a dispatch made by such a method, which could
     *     recurse for ever.
     */
    public function run(array $subjects, string $method, Closure $work): array
    {
        $results = \array_fill_keys(\array_keys($subjects), null);
        if ($this->subject !== null && $this->isOnTheStack()) {
            return $results;
        }

        $this->watchConnections();
        $this->method = $method;
        \set_error_handler($this->ignore);
        try {
            foreach ($subjects as $at => $subject) {
                $this->subject = \is_string($subject) ? $subject : $subject::class;
                try {
                    $results[$at] = $work($subject);
                } catch (Throwable $fault) {
                    // Not its message, which could hold the job's data.
                    $this->faults[$this->running()] ??=
                        'threw '
                        . $fault::class
                        . " at {$fault->getFile()}:{$fault->getLine()}, so the job was queued without those tags.";
                }
            }

            return $results;
        } finally {
            \restore_error_handler();
            $this->subject = null;
            // Only after the methods have ended, because the log may be a database table.
            if ($this->faults !== []) {
                $this->logFaults();
            }
        }
    }

    private function running(): string
    {
        return "{$this->subject}::{$this->method}()";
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
        if ($this->subject !== null && $this->isOnTheStack()) {
            $this->faults[$this->running()] =
                'tried to run a database query while a job was being tagged, and was stopped. '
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

    private function logFaults(): void
    {
        [$faults, $this->faults] = [$this->faults, []];
        foreach ($faults as $method => $fault) {
            $this->log->report("{$method} {$fault}");
        }
    }
}
