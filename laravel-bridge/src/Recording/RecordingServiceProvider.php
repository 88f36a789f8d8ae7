<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Queue\Queue;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\Settings;

final class RecordingServiceProvider extends ServiceProvider
{
    public function register(): void
    {
        $this->app->singleton(WorkerListener::class);
        $this->app->singleton(AttemptListener::class);

        // Before any provider boots, so that ours are the first listeners: another's exception then cannot hide an
        // attempt from us, and another's time is not charged to the job.
        $this->app->booting(function (): void {
            if ($this->app->make(Settings::class)->bool('counting')) {
                $this->listen($this->app->make(Dispatcher::class));
            }
        });
    }

    public function boot(Settings $settings): void
    {
        $channel = $settings->string('log_channel');
        if ($channel !== null) {
            $log = new JobLog($channel, $this->app->make(FaultLog::class));
            $this->callAfterResolving(AttemptListener::class, static fn(AttemptListener $attempts) => $attempts->onAttempt(
                $log->write(...),
            ));
        }
    }

    private function listen(Dispatcher $events): void
    {
        $this->app->make(WorkerListener::class)->listenTo($events);
        $this->app->make(AttemptListener::class)->listenTo($events);
        $events->listen(JobRetryRequested::class, DispatchStamp::restamp(...));
        PayloadHooks::remove(DispatchStamp::class);
        Queue::createPayloadUsing(new DispatchStamp());
    }
}
