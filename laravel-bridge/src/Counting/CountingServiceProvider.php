<?php

declare(strict_types=1);

namespace QueenMonitor\Counting;

use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Queue\Queue;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Queues\PayloadHooks;
use QueenMonitor\Settings\Settings;

final class CountingServiceProvider extends ServiceProvider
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

    public function boot(): void
    {
        $this->commands([JobsCommand::class, PruneCommand::class]);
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
