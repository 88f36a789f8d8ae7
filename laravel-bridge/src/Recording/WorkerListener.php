<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use BackedEnum;
use Illuminate\Console\Events\CommandStarting;
use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Queue\Events\JobPopping;
use Illuminate\Queue\Events\WorkerStarting;
use Illuminate\Queue\Events\WorkerStopping;
use Illuminate\Queue\Worker;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Requests\WorkerStart;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\StorageOwner;
use QueenMonitor\Version\ExtensionVersion;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Process\Exception\ProcessTimedOutException;
use Throwable;

/** Tells the extension when this process starts and stops working, and logs what it has to say. */
final class WorkerListener
{
    /** Null until the process works; false if it cannot be monitored. */
    private ?bool $isMonitored = null;

    private bool $hasShutdownFunction = false;

    private ?int $restartAtStart = null;

    private ?RollCall $rollCall = null;

    public function __construct(
        private readonly Container $container,
    ) {}

    public function listenTo(Dispatcher $events): void
    {
        // Without the extension, no listener of its own asks for this as the worker goes on.
        $events->listen([
            WorkerStarting::class,
            ...(ExtensionVersion::fits() ? [] : [JobPopping::class]),
        ], function (): void {
            $this->tend();
        });
        $events->listen(CommandStarting::class, function (CommandStarting $event) use ($events): void {
            if ($event->command === 'queue:listen' && $this->isMonitored === null) {
                $this->start($event->input);
                $events->listen(MessageLogged::class, $this->noteListenTimeout(...));
            }
        });
        // On a timeout SIGKILL follows this event, and no shutdown function runs.
        $events->listen(WorkerStopping::class, function (WorkerStopping $event): void {
            $this->explainStop($event);
            $this->stop(exiting: false);
            // After a timeout the job is still in the middle of its own calls, perhaps to the cache.
            if ((int) $event->status !== Worker::EXIT_ERROR && data_get($event, 'reason.value') !== 'timed_out') {
                $this->rollCall?->leave();
            }
        });
    }

    /** Whether attempts can be recorded. It starts monitoring at the first call, and logs what is waiting. */
    public function tend(): bool
    {
        if ($this->isMonitored === null) {
            $this->start();
        }
        $this->logNotices();
        $this->rollCall?->repeat();

        return $this->isMonitored === true;
    }

    /** @param ?InputInterface $listen The input of `queue:listen`, which counts as a worker also between its processes. */
    private function start(?InputInterface $listen = null): bool
    {
        $this->isMonitored = false;
        $profile = new WorkerStart();
        try {
            $profiles = $this->container->make(WorkerProfile::class);
            $profile = $listen === null ? $profiles->current() : $profiles->ofListenCommand($listen);
            $this->container->make(StorageOwner::class)->watch();
            $faults = array_filter([
                $this->container->make(ExtensionSettings::class)->applyInWorker(),
                ...$this->container->make(Settings::class)->problems(),
            ]);
            \queen_monitor_worker_started(Extension::json($profile));
            $this->isMonitored = true;
            $this->restartAtStart = $profile->lastRestart;
            if (!$profile->once) {
                WorkerClasses::load();
                PauseWatch::begin();
            }
        } catch (Throwable $fault) {
            $faults = [$fault];
        }
        foreach ($faults as $fault) {
            if (!$profile->once || $this->isFirstThisHour($fault)) {
                $this->container->make(FaultLog::class)->report($fault);
            }
        }
        if ($this->isMonitored && !$this->hasShutdownFunction) {
            $this->hasShutdownFunction = true;
            register_shutdown_function($this->stop(...), true);
        }
        $this->rollCall = $this->container->make(RollCall::class);
        $this->rollCall->join($profile, $this->isMonitored);

        return $this->isMonitored;
    }

    private function explainStop(WorkerStopping $event): void
    {
        if ($this->isMonitored !== true) {
            return;
        }
        // Older versions of Laravel give no reason, and of the others only a restart can be found out here.
        $reason = get_object_vars($event)['reason'] ?? null;
        $status = (int) $event->status;
        $name = match (true) {
            $reason instanceof BackedEnum => (string) $reason->value,
            $status === 0 && $this->container->make(WorkerProfile::class)->lastRestart() !== $this->restartAtStart
                => 'restart_signal',
            default => '',
        };
        \queen_monitor_stop_reason($name, $status);
    }

    /** `queue:listen` kills a process that passes its timeout, and then ends with this exception. */
    private function noteListenTimeout(MessageLogged $event): void
    {
        $exception = ((array) $event->context)['exception'] ?? null;
        if ($exception instanceof ProcessTimedOutException && $this->isMonitored === true) {
            \queen_monitor_stop_reason('timed_out', 1);
        }
    }

    private function stop(bool $exiting): void
    {
        if ($this->isMonitored !== true) {
            return;
        }
        $this->isMonitored = null;
        if (\queen_monitor_worker_stopping($exiting)) {
            try {
                $this->container->make(JobLog::class)->write();
            } catch (Throwable $fault) {
                $this->container->make(FaultLog::class)->report($fault);
            }
        }
        $this->logNotices();
    }

    private function logNotices(): void
    {
        while ($this->hasShutdownFunction && ($notice = \queen_monitor_poll()) !== null) {
            $this->container->make(FaultLog::class)->write($notice);
        }
    }

    /** `queue:listen` starts a process every few seconds, and each would log the same line. */
    private function isFirstThisHour(string|Throwable $fault): bool
    {
        try {
            $key = 'queen-monitor:logged:' . sha1(is_string($fault) ? $fault : $fault->getMessage());
            $isFirst = $this->container->make(Factory::class)->store()->add($key, true, 3600);
            if ($isFirst) {
                $this->container->make(StorageOwner::class)->handOverCaches();
            }

            return $isFirst;
        } catch (Throwable) {
            return true;
        }
    }
}
