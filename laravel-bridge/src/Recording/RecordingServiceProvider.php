<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Container\Container;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Queue\Events\QueueFailedOver;
use Illuminate\Queue\Queue;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Recording\Failover\FailoverListener;
use QueenMonitor\Recording\Failover\FailoverRecords;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Version\ExtensionVersion;
use Throwable;

/** Every listener and hook that a job or a dispatch can meet. */
final class RecordingServiceProvider extends ServiceProvider
{
    public function register(): void
    {
        $this->app->singleton(WorkerListener::class);
        $this->app->singleton(AttemptListener::class);
        $this->app->singleton(JobLog::class);
        $this->app->singleton(PayloadHook::class);
        $this->app->singleton(Origins::class);

        // Before any provider boots, so that ours are the first listeners: another's exception then cannot hide an
        // attempt from us, and another's time is not charged to the job.
        $this->app->booting(function (): void {
            if ($this->app->make(Settings::class)->bool('counting')) {
                $this->listen($this->app->make(Dispatcher::class));
            }
            $this->addPayloadHook();
        });
    }

    public function boot(Settings $settings, Dispatcher $events): void
    {
        $drivers = (array) data_get(config('queue.connections'), '*.driver');
        if ($settings->bool('counting') && in_array('failover', $drivers, true)) {
            $this->listenForFailovers($events);
        }
        // Twice more, to come after the hooks of other packages: Laravel lets a later hook overwrite `tags`.
        $this->callAfterResolving('queue', $this->addPayloadHook(...));
        $this->app->booted(function (): void {
            if ($this->app->resolved('queue')) {
                $this->addPayloadHook();
            }
        });
    }

    private function listen(Dispatcher $events): void
    {
        $this->app->make(WorkerListener::class)->listenTo($events);
        if (ExtensionVersion::fits()) {
            $this->app->make(AttemptListener::class)->listenTo($events);
        }
        $origins = $this->app->make(Origins::class);
        $origins->listenTo($events);
        Container::getInstance()->rebinding('request', $origins->leaveRoute(...));
        $events->listen(JobRetryRequested::class, DispatchTime::restamp(...));
    }

    /** Until a dispatch falls over, no job and no dispatch meets any of this. */
    private function listenForFailovers(Dispatcher $events): void
    {
        $this->app->singleton(FailoverListener::class);
        $listener = fn(): FailoverListener => $this->app->make(FailoverListener::class);
        $events->listen(QueueFailedOver::class, static fn(QueueFailedOver $event) => $listener()->failedOver($event));
        if (FailoverListener::isBackgroundProcess()) {
            $listener()->watch();
        }
        // Under Octane each request has a container of its own.
        $this->app->terminating(static fn() => Container::getInstance()->make(FailoverRecords::class)->sendIfOwed());
    }

    private function addPayloadHook(): void
    {
        try {
            PayloadHooks::remove(PayloadHook::class);
            $settings = $this->app->make(Settings::class);
            if ($settings->bool('counting') || $settings->bool('tags.enabled')) {
                Queue::createPayloadUsing($this->app->make(PayloadHook::class));
            }
        } catch (Throwable $fault) {
            $this->app->make(FaultLog::class)->report($fault);
        }
    }
}
