<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Closure;
use Illuminate\Queue\Worker;
use ReflectionFunction;

/** Sees a worker paused by SIGUSR2 and continued by SIGCONT, as Horizon does it. Most Laravels have no event for that. */
final class PauseWatch
{
    /** The worker has set its handlers by the time that it starts. Any other handler is left alone. */
    public static function begin(): void
    {
        if (!function_exists('pcntl_signal_get_handler') || !function_exists('pcntl_signal')) {
            return;
        }
        foreach ([SIGUSR2, SIGCONT] as $signal) {
            /** @var mixed $handler The analyser knows only of handlers that are named. */
            $handler = pcntl_signal_get_handler($signal);
            $worker = $handler instanceof Closure ? (new ReflectionFunction($handler))->getClosureThis() : null;
            if ($handler instanceof Closure && $worker instanceof Worker) {
                pcntl_signal($signal, static function (mixed ...$arguments) use ($handler, $worker): void {
                    try {
                        $handler(...$arguments);
                    } finally {
                        \queen_monitor_worker_paused($worker->paused);
                    }
                });
            }
        }
    }
}
