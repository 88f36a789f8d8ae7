<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Closure;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Queue\Events\JobAttempted;
use Illuminate\Queue\Events\JobExceptionOccurred;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\JobProcessed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\Events\JobReleasedAfterException;
use Illuminate\Queue\Events\JobTimedOut;
use Illuminate\Queue\Jobs\DatabaseJob;
use Illuminate\Queue\Jobs\SyncJob;
use Illuminate\Queue\ManuallyFailedException;
use Illuminate\Queue\MaxAttemptsExceededException;
use Illuminate\Queue\TimeoutExceededException;
use QueenMonitor\Native\FaultLog;
use Throwable;
use WeakMap;
use WeakReference;

/**
 * Opens an attempt when a job starts, and closes it at the first event that settles its outcome. What follows that
 * event, such as a `defer()` callback, is not the job's.
 *
 * Nothing may escape from here: it would fail a healthy job, or keep a failed one out of `failed_jobs`. And nothing
 * here decodes the payload, which would cost more than all the rest.
 */
final class AttemptListener
{
    private const FAILED = 1;
    private const RELEASED = 2;
    private const DELETED = 4;
    private const THREW = 8;
    private const TIMED_OUT = 16;
    private const EXHAUSTED = 32;
    private const NEVER_HANDLED = 64;

    private int $open = 0;

    private bool $isWatching = false;

    /** @var WeakMap<Job, true> Jobs whose attempt has ended, and that could still raise `JobFailed`. */
    private WeakMap $ended;

    /** @var WeakMap<Job, Throwable> Jobs that threw, until the worker has released or failed them. */
    private WeakMap $thrown;

    /** @var list<Closure(): void> */
    private array $observers = [];

    public function __construct(
        private readonly WorkerListener $worker,
        private readonly HandlerWatch $watch,
        private readonly ResourceWatch $resources,
        private readonly FaultLog $faults,
    ) {
        [$this->ended, $this->thrown] = [new WeakMap(), new WeakMap()];
    }

    public function listenTo(Dispatcher $events): void
    {
        $events->listen(JobProcessing::class, $this->started(...));
        $events->listen(JobProcessed::class, $this->processed(...));
        $events->listen(MessageLogged::class, $this->watch->logged(...));
        $events->listen(JobFailed::class, $this->failed(...));
        $events->listen(JobExceptionOccurred::class, $this->threw(...));
        $events->listen(JobReleasedAfterException::class, fn(JobReleasedAfterException $event) => $this->wentWrong(
            $event->job,
            self::THREW,
            null,
        ));
        $events->listen(JobTimedOut::class, fn(JobTimedOut $event) => $this->wentWrong(
            $event->job,
            self::TIMED_OUT,
            null,
        ));
        // An attempt is still open at this event only if the worker's own handling of an exception threw, as
        // when its cache is down, or if a listener deleted or released the job.
        $events->listen(JobAttempted::class, function (JobAttempted $event): void {
            if ($this->open > 0) {
                $this->wentWrong($event->job, self::THREW, get_object_vars($event)['exception'] ?? null);
            }
        });
    }

    /** @param Closure(): void $observer Called after each start and each end. */
    public function onAttempt(Closure $observer): void
    {
        $this->observers[] = $observer;
    }

    public function notifyObservers(): void
    {
        foreach ($this->observers as $observer) {
            try {
                $observer();
            } catch (Throwable $fault) {
                $this->faults->report($fault);
            }
        }
    }

    private function started(JobProcessing|JobFailed $event): void
    {
        $job = $event->job;
        if ($job instanceof SyncJob || !$this->worker->isReady()) {
            return;
        }
        try {
            \queen_monitor_attempt_started(
                \spl_object_id($job),
                (string) ($job->getConnectionName() ?? $event->connectionName),
                (string) $job->getQueue(),
                (string) $job->getRawBody(),
                (int) $job->attempts(),
                $job instanceof DatabaseJob ? (int) $job->getJobRecord()->__get('available_at') : 0,
            );
            ++$this->open;
            if ($job instanceof DatabaseJob) {
                $this->resources->databaseJob = WeakReference::create($job);
            }
            if (!$this->isWatching) {
                $this->beginWatching();
            }
            $this->watch->wasHandled = false;
        } catch (Throwable $fault) {
            $this->faults->report($fault);

            return;
        }
        if ($this->observers !== []) {
            $this->notifyObservers();
        }
    }

    private function processed(JobProcessed $event): void
    {
        if ($this->open === 0) {
            return;
        }
        try {
            $job = $event->job;
            $ending = ($job->hasFailed() ? self::FAILED : 0) | ($job->isReleased() ? self::RELEASED : 0);
            if ($this->watch->wasHandled === false && $ending === 0 && $this->watch->join()) {
                $ending = self::NEVER_HANDLED;
            }
            if ($this->watch->seen !== null) {
                $this->addDetail($job, '', null);
            }
            if (\queen_monitor_attempt_ended(\spl_object_id($job), $ending, '', '', '')) {
                $this->watch->wasHandled = --$this->open === 0 ? null : true;
                if (!$job->isDeleted()) {
                    $this->ended[$job] = true;
                }
                if ($this->observers !== []) {
                    $this->notifyObservers();
                }
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    /** While the job is still in the worker's hands, a later listener can fail it, so the outcome is not settled. */
    private function threw(JobExceptionOccurred $event): void
    {
        try {
            $job = $event->job;
            if ($job->isDeletedOrReleased() || $job->hasFailed()) {
                $this->wentWrong($job, self::THREW, $event->exception);
            } elseif ($this->open > 0 && !$job instanceof SyncJob) {
                $this->thrown[$job] = $event->exception;
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    /** A job can fail without having started: the database driver fails one that it cannot reserve, inside `pop()`. */
    private function failed(JobFailed $event): void
    {
        $this->wentWrong($event->job, self::THREW, $event->exception);
        try {
            if (!$this->ended->offsetExists($event->job)) {
                $this->started($event);
                $this->wentWrong($event->job, self::THREW, $event->exception);
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    private function wentWrong(mixed $job, int $ending, mixed $exception): void
    {
        if (!$job instanceof Job) {
            return;
        }
        $exception = $this->thrown[$job] ?? $exception;
        unset($this->thrown[$job]);
        if ($this->open === 0 || $job instanceof SyncJob) {
            return;
        }
        try {
            $ending |= ($job->hasFailed() ? self::FAILED : 0)
            | ($job->isReleased() ? self::RELEASED : 0)
            | ($job->isDeleted() ? self::DELETED : 0)
            | match (true) {
                $exception instanceof TimeoutExceededException => self::TIMED_OUT,
                $exception instanceof MaxAttemptsExceededException => self::EXHAUSTED,
                default => 0,
            };
            // Laravel makes this exception itself, for a job that calls `fail()` without an exception.
            if ($exception instanceof ManuallyFailedException && $job->hasFailed()) {
                $ending &= ~self::THREW;
            }
            [$class, $place, $message] = $exception instanceof Throwable
                ? [$exception::class, "{$exception->getFile()}:{$exception->getLine()}", $exception->getMessage()]
                : ['', '', ''];
            if ($this->isWatching) {
                $stack = $exception instanceof Throwable ? $this->watch->stackOf($exception) : Stack::here();
                $this->addDetail($job, $stack, $exception);
            }
            if (\queen_monitor_attempt_ended(\spl_object_id($job), $ending, $class, $place, $message)) {
                $this->watch->wasHandled = --$this->open === 0 ? null : true;
                $this->ended[$job] = true;
                $this->notifyObservers();
            }
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }

    private function beginWatching(): void
    {
        $this->isWatching = true;
        $this->watch->join();
        $this->resources->begin();
        LockOwners::name();
    }

    private function addDetail(Job $job, string $stack, mixed $exception): void
    {
        [$class, $message, $reportedStack] = $this->watch->reportedBeside($exception);
        $this->watch->seen = null;
        \queen_monitor_attempt_detail(\spl_object_id($job), $stack, $class, $message, $reportedStack);
    }
}
