<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Closure;
use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Contracts\Bus\Dispatcher as BusContract;
use Illuminate\Contracts\Container\Container;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Queue\CallQueuedHandler;
use ReflectionProperty;
use Throwable;
use WeakReference;

/**
 * Sees what no queue event tells: whether a job's `handle()` ran, and an exception that it reported or that a
 * middleware swallowed. It is a pipe of the command bus, which lies between a job's middleware and its `handle()`.
 */
final class HandlerWatch
{
    /** Null between attempts. */
    public ?bool $wasHandled = null;

    /**
     * Described at once, because an exception can keep its callers' arguments alive.
     *
     * @var array{WeakReference<Throwable>, array{string, string, string}, bool}|null With its class, message and stack,
     *     and whether it only passed through the bus.
     */
    public ?array $seen = null;

    public function __construct(
        private readonly Container $container,
    ) {}

    /** @param Closure(mixed): mixed $next */
    public function __invoke(mixed $command, Closure $next): mixed
    {
        \queen_monitor_bus_passed();
        try {
            $result = $next($command);
            // The job has dealt with whatever a command of its own threw.
            if ($this->seen !== null && $this->seen[2]) {
                $this->seen = null;
                \queen_monitor_attempt_threw('', '', '');
            }

            return $result;
        } catch (Throwable $exception) {
            $this->note($exception, isPassing: true);

            throw $exception;
        } finally {
            \queen_monitor_bus_passed();
            $this->wasHandled = $this->wasHandled === null ? null : true;
        }
    }

    public function logged(MessageLogged $event): void
    {
        $exception = ((array) $event->context)['exception'] ?? null;
        if ($exception instanceof Throwable) {
            $this->note($exception, isPassing: false);
        }
    }

    /** Says whether it was a pipe already. An application can replace the pipes, the bus or the handler at any time. */
    public function join(): bool
    {
        $bus = $this->container->bound(BusContract::class) ? $this->container->make(BusContract::class) : null;
        if (!$bus instanceof Bus || $this->container->bound(CallQueuedHandler::class)) {
            return false;
        }
        $pipes = (array) (new ReflectionProperty(Bus::class, 'pipes'))->getValue($bus);
        $hasJoined = in_array($this, $pipes, true);
        // First, so that a pipe of the application's that does the work itself counts as the job's.
        if (!$hasJoined) {
            $bus->pipeThrough([$this, ...$pipes]);
        }

        return $hasJoined;
    }

    /** @return array{string, string, string} The exception that was seen, unless it is the one that ends the attempt. */
    public function reportedBeside(mixed $ending): array
    {
        return (
            $this->seen === null || $ending !== null && $this->seen[0]->get() === $ending
                ? ['', '', '']
                : $this->seen[1]
        );
    }

    /** Without a second walk, if it is the one that was seen. */
    public function stackOf(Throwable $exception): string
    {
        return $this->seen !== null && $this->seen[0]->get() === $exception ? $this->seen[1][2] : Stack::of($exception);
    }

    private function note(Throwable $exception, bool $isPassing): void
    {
        if ($this->wasHandled === null) {
            return;
        }
        $message = substr((string) $exception->getMessage(), 0, 4096);
        $described = [$exception::class, $message, $this->stackOf($exception)];
        if ($isPassing) {
            \queen_monitor_attempt_threw(...$described);
        }
        // One that only passes is the ending itself, as a rule, and must not displace one that was reported.
        if (!($isPassing && $this->seen !== null && !$this->seen[2])) {
            $this->seen = [WeakReference::create($exception), $described, $isPassing];
        }
    }
}
