<?php

declare(strict_types=1);

namespace QueenMonitor\Failures;

use Illuminate\Support\ServiceProvider;
use QueenMonitor\Counting\AttemptListener;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Settings\Settings;

final class FailuresServiceProvider extends ServiceProvider
{
    public function boot(Settings $settings): void
    {
        if ($this->app->runningInConsole()) {
            $this->commands([FailuresCommand::class]);
        }

        $channel = $settings->string('log_channel');
        if ($channel !== null) {
            $log = new JobLog($channel, $this->app->make(FaultLog::class));
            $this->callAfterResolving(AttemptListener::class, static fn(AttemptListener $attempts) => $attempts->onAttempt(
                $log->write(...),
            ));
        }
    }
}
