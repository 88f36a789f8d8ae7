<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Illuminate\Support\ServiceProvider;
use QueenMonitor\Backlog\BacklogCommand;
use QueenMonitor\Batches\BatchesCommand;
use QueenMonitor\FailedJobs\Commands\DetachedCommand;
use QueenMonitor\FailedJobs\Commands\DiscardCommand;
use QueenMonitor\FailedJobs\Commands\FailedCommand;
use QueenMonitor\FailedJobs\Commands\RetryCommand;
use QueenMonitor\Locks\LocksCommand;

/** The commands that look into what Laravel keeps, and act on it. */
final class ActionsServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        $this->commands([
            FailedCommand::class,
            RetryCommand::class,
            DiscardCommand::class,
            DetachedCommand::class,
            BacklogCommand::class,
            BatchesCommand::class,
            LocksCommand::class,
            AuditCommand::class,
        ]);
    }
}
