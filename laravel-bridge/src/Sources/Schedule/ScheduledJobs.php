<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Schedule;

use Carbon\CarbonInterval;
use Closure;
use Cron\CronExpression;
use DateInterval;
use DateTimeInterface;
use DateTimeZone;
use Illuminate\Console\Scheduling\CallbackEvent;
use Illuminate\Console\Scheduling\Event;
use Illuminate\Console\Scheduling\Schedule;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\ScheduledJob;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Settings\Settings;
use ReflectionClass;
use ReflectionFunction;
use ReflectionProperty;
use Throwable;
use UnitEnum;

/** The queued jobs in Laravel's schedule, and when each was last due. It runs none of their conditions. */
final readonly class ScheduledJobs
{
    /** Where `schedule:pause` leaves its mark. */
    private const PAUSED = 'illuminate:schedule:paused';

    public function __construct(
        private Application $app,
        private Connections $connections,
        private SchedulerNotes $notes,
        private BoundedCache $cache,
    ) {}

    /** @return ?list<ScheduledJob> Null if the schedule cannot be read. The judge then goes by the last that it saw. */
    public function all(): ?array
    {
        try {
            $events = $this->app->make(Schedule::class)->events();
            $jobs = array_values(array_filter(array_map($this->describe(...), $events)));

            return $jobs !== [] && $this->isPaused() ? [] : $jobs;
        } catch (Throwable) {
            return null;
        }
    }

    /**
     * What `Schedule::job()` was given, if the event is one of a job that goes to a queue.
     *
     * @return ?array{job: ShouldQueue|class-string<ShouldQueue>, queue: mixed, connection: mixed}
     */
    public static function argumentsOf(Event $event): ?array
    {
        /** @var mixed $callback */
        $callback = $event instanceof CallbackEvent
            ? (new ReflectionProperty($event, 'callback'))->getValue($event)
            : null;
        $closure = $callback instanceof Closure ? new ReflectionFunction($callback) : null;
        $given = $closure?->getClosureThis() instanceof Schedule ? $closure?->getClosureUsedVariables() ?? [] : [];
        /** @var mixed $job */
        $job = $given['job'] ?? null;

        /** @var ?array{job: ShouldQueue|class-string<ShouldQueue>, queue: mixed, connection: mixed} */
        return (is_string($job) || is_object($job)) && is_a($job, ShouldQueue::class, true) ? $given : null;
    }

    /** `when()`, `skip()`, `between()` and the like. Only the scheduler knows what they came to. */
    public static function hasConditions(Event $event): bool
    {
        $of = static fn(string $name): array => (array) (new ReflectionProperty($event, $name))->getValue($event);

        // `withoutOverlapping()` is one too, but guards only the dispatch: if it skips one, its mutex was left behind.
        return $of('filters') !== [] || count($of('rejects')) > (int) $event->withoutOverlapping;
    }

    private function describe(Event $event): ?ScheduledJob
    {
        $given = self::argumentsOf($event);
        if ($given === null || !$event->runsInEnvironment((string) $this->app->environment())) {
            return null;
        }
        // Making a job runs its constructor, which is the scheduler's to do.
        $class = new ReflectionClass($given['job']);
        $own = is_object($given['job']) ? get_object_vars($given['job']) : $class->getDefaultProperties();
        $named = static fn(string $name): string => self::name($given[$name] ?? $own[$name] ?? null);
        $connection = $this->connections->source($named('connection') ?: $this->connections->default());
        // Laravel's own jobs are counted under the class that they carry.
        if (
            !$this->connections->holdsJobs($connection)
            || $class->isAnonymous()
            || str_starts_with($class->name, 'Illuminate\\')
        ) {
            return null;
        }
        $zone = $event->timezone instanceof DateTimeZone ? $event->timezone->getName() : (string) $event->timezone;
        $now = Carbon::now($zone ?: null);
        $cron = new CronExpression($event->expression);
        try {
            $last = $cron->getPreviousRunDate($now, allowCurrentDate: true)->getTimestamp();
            $every = $cron->getNextRunDate($now)->getTimestamp() - $last;
        } catch (Throwable) {
            // Such as the 30th of February, which people write for "never".
            return null;
        }

        return new ScheduledJob(
            class: $class->name,
            expression: "{$event->expression} ({$now->getTimezone()->getName()})",
            dueAt: self::hasConditions($event) ? $this->notes->lastStartOf($event) : $last,
            everySeconds: max(0, $every),
            delaySeconds: self::seconds($own['delay'] ?? null),
            isSchedulerBusy: $this->notes->isBusyWith($last),
            connection: $connection,
            queue: $this->connections->queueName(
                $connection,
                $named('queue') ?: $this->connections->defaultQueues($connection)[0] ?? 'default',
            ),
        );
    }

    private static function name(mixed $given): string
    {
        return Settings::typed($given instanceof UnitEnum ? data_get($given, 'value', $given->name) : $given);
    }

    private static function seconds(mixed $delay): int
    {
        return max(0, (int) match (true) {
            $delay instanceof DateInterval => CarbonInterval::instance($delay)->totalSeconds,
            $delay instanceof DateTimeInterface => $delay->getTimestamp() - Carbon::now()->getTimestamp(),
            default => is_numeric($delay) ? $delay : 0,
        });
    }

    private function isPaused(): bool
    {
        return $this->cache->use(static fn(Repository $cache): bool => $cache->get(self::PAUSED) === true);
    }
}
