<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Console\Events\CommandFinished;
use Illuminate\Console\Events\CommandStarting;
use Illuminate\Console\Events\ScheduledTaskFailed;
use Illuminate\Console\Events\ScheduledTaskFinished;
use Illuminate\Console\Events\ScheduledTaskStarting;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Routing\Events\RouteMatched;
use Throwable;

/** The route, command or scheduled task that this process is in. Inside a job, the extension names that job instead. */
final class Origins
{
    private const MAX_LENGTH = 200;
    private const MAX_DEPTH = 32;
    private const TRACEPARENT = '/^[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}/';

    /** @var ?array<string, string> What a dispatch is stamped with. Null until the first asks for it. */
    public ?array $stamp = [];
    /** @var list<RouteMatched|CommandStarting|ScheduledTaskStarting> Innermost last. */
    private array $open = [];

    public function listenTo(Dispatcher $events): void
    {
        $events->listen([RouteMatched::class, CommandStarting::class, ScheduledTaskStarting::class], $this->enter(...));
        // A scheduled arrow function returns its dispatch, which Laravel then holds until the process ends.
        $events->listen(CommandFinished::class, fn(CommandFinished $event): null => $event->command === 'schedule:run'
            ? null
            : $this->leave(CommandStarting::class));
        $events->listen(
            [ScheduledTaskFinished::class, ScheduledTaskFailed::class],
            fn(): null => $this->leave(ScheduledTaskStarting::class),
        );
    }

    /** Under Octane one process takes many requests. */
    public function leaveRoute(): void
    {
        $this->leave(RouteMatched::class);
    }

    /** @return array<string, string> */
    public function stamp(): array
    {
        $event = end($this->open);
        try {
            $origin = $event === false ? null : self::name($event);
            $header = $event instanceof RouteMatched ? $event->request->headers->get('traceparent') : null;
        } catch (Throwable) {
            return $this->stamp = [];
        }
        $trace = [];
        preg_match(self::TRACEPARENT, $header ?? '', $trace);

        // Bytes that are not UTF-8 would fail the dispatch.
        return $this->stamp = array_filter([
            'queenOrigin' => mb_substr(mb_scrub($origin ?? '', 'UTF-8'), 0, self::MAX_LENGTH, 'UTF-8'),
            'queenTrace' => $trace[1] ?? '',
        ]);
    }

    /** Patterns and names only: an address or a command line may hold anything. */
    private static function name(RouteMatched|CommandStarting|ScheduledTaskStarting $event): string
    {
        if ($event instanceof RouteMatched) {
            $methods = $event->route->methods();
            $method = in_array($event->request->method(), $methods, true) ? $event->request->method() : 'ANY';

            return "route:{$method} /" . ltrim($event->route->uri(), '/');
        }

        return $event instanceof CommandStarting
            ? "command:{$event->command}"
            : 'schedule:' . ($event->task->description ?? 'Closure');
    }

    private function enter(RouteMatched|CommandStarting|ScheduledTaskStarting $event): void
    {
        if ($event instanceof RouteMatched) {
            $this->leaveRoute();
        }
        [$this->open, $this->stamp] = [[...array_slice($this->open, -self::MAX_DEPTH), $event], null];
    }

    private function leave(string $kind): null
    {
        for ($at = count($this->open) - 1; $at >= 0; $at--) {
            if ($this->open[$at] instanceof $kind) {
                [$this->open, $this->stamp] = [array_slice($this->open, 0, $at), null];
                break;
            }
        }

        return null;
    }
}
