<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Closure;
use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Contracts\Bus\Dispatcher as BusContract;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Database\Events\QueryExecuted;
use Illuminate\Database\Events\TransactionRolledBack;
use Illuminate\Foundation\Application;
use Illuminate\Http\Client\Events\ConnectionFailed;
use Illuminate\Http\Client\Events\RequestSending;
use Illuminate\Http\Client\Events\ResponseReceived;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Queue\CallQueuedHandler;
use Illuminate\Queue\Events\JobAttempted;
use Illuminate\Queue\Events\JobExceptionOccurred;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\JobPopping;
use Illuminate\Queue\Events\JobProcessed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\Events\JobReleasedAfterException;
use Illuminate\Queue\Events\JobTimedOut;
use Illuminate\Queue\Events\WorkerIdle;
use Illuminate\Queue\Jobs\SyncJob;
use QueenMonitor\Native\FaultLog;
use QueenMonitorListener;
use ReflectionProperty;
use Throwable;
use WeakMap;

/** Wires the extension's listeners to Laravel's events. The extension calls the other methods here. */
final class AttemptListener extends QueenMonitorListener
{
    /** @var WeakMap<object, true> Jobs whose attempt has ended, and that could still raise `JobFailed`. */
    private WeakMap $ended;

    private readonly Closure $pipe;

    private ?StoppedJobs $stopped = null;

    public function __construct(
        private readonly Container $container,
        private readonly WorkerListener $worker,
        private readonly FaultLog $faults,
    ) {
        $this->ended = new WeakMap();
        $this->pipe = $this->pass(...);
    }

    public function listenTo(Dispatcher $events): void
    {
        // Every worker pops, but a listener there costs each job. It is needed only where there are no worker events
        // to go by: under `--once`, and before Laravel 13.10.
        if (!in_array('--once', $_SERVER['argv'] ?? [], true) && class_exists(WorkerIdle::class)) {
            $events->listen(WorkerIdle::class, $this->idle(...));
        } else {
            $events->listen(JobPopping::class, $this->looking(...));
        }
        $events->listen(JobProcessing::class, $this->started(...));
        $events->listen(JobProcessed::class, $this->processed(...));
        $events->listen(JobExceptionOccurred::class, $this->failIfStopped(...));
        $events->listen(JobExceptionOccurred::class, $this->threw(...));
        $events->listen(JobFailed::class, $this->failed(...));
        $events->listen([JobReleasedAfterException::class, JobAttempted::class], $this->abandoned(...));
        $events->listen(JobTimedOut::class, $this->timedOut(...));
        $events->listen(MessageLogged::class, $this->logged(...));
    }

    public function tend(): bool
    {
        return $this->worker->tend();
    }

    /** At the first attempt, so that a web request pays nothing. */
    public function watchInside(): void
    {
        if ($this->stopped !== null) {
            return;
        }
        $this->stopped = new StoppedJobs(Application::getInstance());
        $this->joinBus();
        $events = $this->container->make(Dispatcher::class);
        $events->listen(QueryExecuted::class, $this->queried(...));
        $events->listen(TransactionRolledBack::class, $this->rolledBack(...));
        $events->listen(RequestSending::class, $this->httpSent(...));
        $events->listen([ResponseReceived::class, ConnectionFailed::class], $this->httpAnswered(...));
        LockOwners::name();
    }

    /** Says whether it was a pipe already. An application can replace the pipes, the bus or the handler at any time. */
    public function joinBus(): bool
    {
        $bus = $this->container->bound(BusContract::class) ? $this->container->make(BusContract::class) : null;
        if (!$bus instanceof Bus || $this->container->bound(CallQueuedHandler::class)) {
            return false;
        }
        $pipes = (array) (new ReflectionProperty(Bus::class, 'pipes'))->getValue($bus);
        $hasJoined = in_array($this->pipe, $pipes, true);
        // First, so that a pipe of the application's that does the work itself counts as the job's.
        if (!$hasJoined) {
            $bus->pipeThrough([$this->pipe, ...$pipes]);
        }

        return $hasJoined;
    }

    public function failStopped(JobStopped $exception, ?Job $job, object $command): void
    {
        if ($job !== null) {
            $this->stopped?->fail($exception, $job, $command);
        }
    }

    /** The worker sets its handler anew for each job. */
    public function dropTimeout(): void
    {
        if (function_exists('pcntl_signal')) {
            pcntl_signal(SIGALRM, static fn(): null => null);
        }
    }

    public function resetConnections(): void
    {
        $this->stopped?->tidyUp();
    }

    public function noteEnded(object $job): void
    {
        $this->ended[$job] = true;
    }

    public function hasEnded(object $job): bool
    {
        return $this->ended->offsetExists($job);
    }

    public function logAttempt(): void
    {
        $this->container->make(JobLog::class)->write();
    }

    public function report(Throwable $fault): void
    {
        $this->faults->report($fault);
    }

    /** For a job that was stopped outside the pipe: in a middleware, or one that never takes the bus. */
    private function failIfStopped(JobExceptionOccurred $event): void
    {
        try {
            if ($event->exception instanceof JobStopped && !$event->job instanceof SyncJob) {
                $event->job->hasFailed()
                    ? $this->resetConnections()
                    : $this->stopped?->fail($event->exception, $event->job);
            }
        } catch (Throwable $fault) {
            $this->report($fault);
        }
    }
}
