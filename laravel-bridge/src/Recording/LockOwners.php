<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Cache\Repository;

/**
 * Has each `WithoutOverlapping` lock that this worker takes say which attempt took it. Laravel would draw a random
 * owner, and a lock that a killed worker left could then not be told from one in use. It costs no call to the cache.
 */
final class LockOwners
{
    /** A cache has no `lock()` of its own: it passes the call to its store, unless there is a macro. */
    public static function name(): void
    {
        if (Repository::hasMacro('lock')) {
            return;
        }
        Repository::macro('lock', function (mixed ...$arguments): mixed {
            $isOverlap =
                array_keys($arguments) === [0, 1]
                && \is_string($arguments[0])
                && str_starts_with($arguments[0], 'laravel-queue-overlap:');
            if ($isOverlap) {
                $arguments[] = \queen_monitor_lock_owner();
            }

            // @mago-expect analysis:non-existent-method,mixed-method-access A macro is bound to the cache.
            return $this->getStore()->lock(...$arguments);
        });
    }
}
