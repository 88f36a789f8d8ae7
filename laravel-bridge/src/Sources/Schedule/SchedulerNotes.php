<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Schedule;

use Illuminate\Console\Events\ScheduledTaskStarting;
use Illuminate\Console\Scheduling\Event;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Carbon;
use QueenMonitor\Servers\BoundedCache;

/** What only the scheduler knows, left in the cache for the check. */
final class SchedulerNotes
{
    /** A scheduler that was killed counts as busy for this long. */
    private const BUSY_SECONDS = 3600;
    private const START_SECONDS = 86_400;

    /** The minute that this run of the scheduler began in, once it has begun. */
    private ?int $minute = null;

    public function __construct(
        private readonly BoundedCache $cache,
        private readonly Application $app,
    ) {}

    /** Tasks run one after another, so a slow command delays the jobs that follow it. */
    public function taskStarting(ScheduledTaskStarting $starting): void
    {
        if ($this->minute === null) {
            $minute = Carbon::now()->startOfMinute()->getTimestamp();
            $this->minute = $minute;
            $this->cache->keep("scheduler-busy:{$minute}", true, self::BUSY_SECONDS);
            $this->app->terminating(fn() => $this->cache->forget("scheduler-busy:{$minute}"));
        }
        if (ScheduledJobs::argumentsOf($starting->task) !== null && ScheduledJobs::hasConditions($starting->task)) {
            $this->cache->keep(self::keyOf($starting->task), Carbon::now()->getTimestamp(), self::START_SECONDS);
        }
    }

    public function isBusyWith(int $minute): bool
    {
        return $this->cache->recall("scheduler-busy:{$minute}") === true;
    }

    public function lastStartOf(Event $event): ?int
    {
        return filter_var($this->cache->recall(self::keyOf($event)), FILTER_VALIDATE_INT) ?: null;
    }

    private static function keyOf(Event $event): string
    {
        return 'scheduled:' . hash('xxh128', "{$event->description} {$event->expression}");
    }
}
