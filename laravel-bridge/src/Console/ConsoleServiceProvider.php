<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Illuminate\Console\Application as Artisan;
use Illuminate\Console\Events\CommandStarting;
use Illuminate\Console\Events\ScheduledTaskStarting;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Foundation\Console\AboutCommand;
use Illuminate\Support\ServiceProvider;
use QueenMonitor\Alerts\Routes\EventRoute;
use QueenMonitor\Settings\StorageOwner;
use QueenMonitor\Sources\Schedule\SchedulerNotes;

final class ConsoleServiceProvider extends ServiceProvider
{
    private const COMMANDS = [
        Commands\AlertsCommand::class,
        Commands\ApplicationsCommand::class,
        Commands\AuditCommand::class,
        Commands\BacklogCommand::class,
        Commands\BatchesCommand::class,
        Commands\CapacityCommand::class,
        Commands\DeliverCommand::class,
        Commands\DetachedCommand::class,
        Commands\DiscardCommand::class,
        Commands\DoctorCommand::class,
        Commands\FailedCommand::class,
        Commands\FailuresCommand::class,
        Commands\HistoryCommand::class,
        Commands\InstallCommand::class,
        Commands\JobsCommand::class,
        Commands\WaitingCommand::class,
        Commands\StopCommand::class,
        Commands\LocksCommand::class,
        Commands\MarkCommand::class,
        Commands\ProfileCommand::class,
        Commands\PruneCommand::class,
        Commands\QueuesCommand::class,
        Commands\RetryCommand::class,
        Commands\SilenceCommand::class,
        Commands\StatusCommand::class,
        Commands\TablesCommand::class,
        Commands\TagsCommand::class,
        Commands\TopCommand::class,
        Commands\WorkersCommand::class,
    ];

    public function register(): void
    {
        $this->app->singleton(ClearWatch::class);
        $this->app->singleton(SchedulerNotes::class);
    }

    public function boot(Dispatcher $events): void
    {
        $this->commands(self::COMMANDS);
        $events->listen(CommandStarting::class, $this->commandStarting(...));
        if (!$this->app->runningInConsole()) {
            return;
        }
        // No fault of ours may keep a task from running.
        $events->listen(ScheduledTaskStarting::class, fn(ScheduledTaskStarting $starting): mixed => rescue(
            fn() => $this->app->make(SchedulerNotes::class)->taskStarting($starting),
            report: false,
        ));
        // In workers too, where a queued listener is handed the event.
        EventRoute::standInForOfficialEvent();
        AboutCommand::add('Queen Monitor', static fn(): array => app(AboutSection::class)());
        // Of two commands with one name the later wins, and the official client registers its own at boot.
        $this->app->booted(static fn() => Artisan::starting(static fn(Artisan $artisan) => $artisan->resolveCommands([
            new Commands\CheckCommand('queen:check'),
            new Commands\CheckCommand('queen:check-waits'),
        ])));
    }

    private function commandStarting(CommandStarting $event): void
    {
        if (in_array($event->command, ClearWatch::COMMANDS, true)) {
            $this->app->make(ClearWatch::class)->starting($event);
        }
        $owner = str_starts_with((string) $event->command, 'queen:') ? $this->app->make(StorageOwner::class) : null;
        if ($owner?->watch() === true) {
            register_shutdown_function($owner->handOverCaches(...));
        }
    }
}
