<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Failover;

use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Queue\Events\JobExceptionOccurred;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\Events\QueueFailedOver;
use Illuminate\Queue\FailoverQueue;
use Illuminate\Queue\Jobs\SyncJob;
use Illuminate\Queue\SyncQueue;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Servers\Connections;
use Throwable;
use WeakMap;

/**
 * Records a failover, and the failure of a job that it leaves to `sync`, `deferred` or `background`, where no worker and
 * no `failed_jobs` row would tell of it. Nothing may escape from here: it would fail the dispatch.
 *
 * Laravel raises its event only for the first dispatch that a process has refused, so the watch lasts from then on.
 */
final class FailoverListener
{
    /** Inherited by the process that the `background` driver starts, which knows the job only as one of `sync`. */
    private const BACKGROUND = 'QUEEN_MONITOR_FELL_OVER_TO';

    /** @var array<string, ?string> The drivers of the members that run a job at once, by connection. */
    private array $fallbacks = [];

    /** @var array<string, true> The classes that Laravel has said fell over. */
    private array $classes = [];

    /** @var ?WeakMap<Job, array{string, int}> Each with its connection and its start. Null until a failover. */
    private ?WeakMap $running = null;

    public function __construct(
        private readonly Dispatcher $events,
        private readonly Connections $connections,
        private readonly FailoverRecords $records,
        private readonly FaultLog $faults,
    ) {}

    public static function isBackgroundProcess(): bool
    {
        return ($_SERVER['argv'][1] ?? null) === 'invoke-serialized-closure' && getenv(self::BACKGROUND) !== false;
    }

    public function failedOver(QueueFailedOver $event): void
    {
        try {
            $refused = (string) $event->connectionName;
            // To Laravel, `sync` has refused a job that threw there.
            if (!$this->connections->holdsJobs($refused)) {
                return;
            }
            $later = $this->membersAfter($refused);
            foreach ($later as $connection) {
                if (!$this->connections->holdsJobs($connection)) {
                    $this->fallbacks[$connection] = $this->connections->driver($connection);
                    $this->classes[get_debug_type($event->command)] = true;
                    $this->watch();
                }
                if ($this->connections->driver($connection) === 'background') {
                    $_ENV[self::BACKGROUND] = $connection;
                }
            }
            $next = $later[0] ?? null;
            $this->records->refusal(
                $refused,
                $next,
                $next !== null && $this->connections->holdsJobs($next),
                $event->exception,
            );
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    public function watch(): void
    {
        if ($this->running === null) {
            $this->running = new WeakMap();
            $this->events->listen(JobProcessing::class, $this->started(...));
            // The first of these to come. A job that calls `fail()` raises only the second.
            $this->events->listen([JobExceptionOccurred::class, JobFailed::class], $this->failed(...));
        }
    }

    private function started(JobProcessing $event): void
    {
        try {
            $connection = $event->job instanceof SyncJob
                ? $this->fallbackOf($event->job, (string) $event->connectionName)
                : null;
            if ($connection !== null) {
                $this->running?->offsetSet($event->job, [$connection, (int) hrtime(true)]);
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    private function failed(JobExceptionOccurred|JobFailed $event): void
    {
        [$connection, $startedAt] = $this->running[$event->job] ?? [null, 0];
        if ($connection === null) {
            return;
        }
        try {
            $this->running?->offsetUnset($event->job);
            $this->records->failure(
                $connection,
                $event->job,
                (int) ((hrtime(true) - $startedAt) / 1000),
                $event->exception,
            );
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    /** Null for a job that the application itself runs at once, as with `dispatchSync`. */
    private function fallbackOf(SyncJob $job, string $connection): ?string
    {
        $driver = $this->fallbacks[$connection] ?? null;
        if ($driver === 'deferred') {
            return $connection;
        }
        if ($driver !== 'sync' && !self::isBackgroundProcess()) {
            return null;
        }
        [$depth, $waitedForCommit] = [0, false];
        /** @var list<array{function: string, class?: string}> $calls */
        $calls = debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS);
        foreach ($calls as $call) {
            $class = $call['class'] ?? null;
            if ($class === FailoverQueue::class && $depth === 1) {
                return $connection;
            }
            $depth += (int) ($class === SyncQueue::class && $call['function'] === 'executeJob');
            $waitedForCommit = $waitedForCommit || $depth === 1 && $call['function'] === 'executeCallbacks';
        }

        return match (true) {
            self::isBackgroundProcess() => $depth === 1 ? (string) getenv(self::BACKGROUND) : null,
            // By then the dispatch has returned.
            $waitedForCommit && array_key_exists((string) data_get($job->payload(), 'data.commandName'), $this->classes)
                => $connection,
            default => null,
        };
    }

    /** @return list<string> In any failover connection, since the event does not say in which. The default one's come first. */
    private function membersAfter(string $refused): array
    {
        $later = [];
        foreach ([$this->connections->default(), ...$this->connections->names()] as $name) {
            $members = $this->connections->destinations($name);
            $at = array_search($refused, $members, true);
            array_push($later, ...$at === false ? [] : array_slice($members, $at + 1));
        }

        return array_values(array_unique($later));
    }
}
