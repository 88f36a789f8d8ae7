<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Queue\Queue;
use ReflectionProperty;
use Throwable;

/** Laravel's list of payload hooks is static, so it outlives an application that boots twice in one process. */
final class PayloadHooks
{
    /** @param class-string $class */
    public static function remove(string $class): void
    {
        try {
            $hooks = new ReflectionProperty(Queue::class, 'createPayloadCallbacks');
            $others = array_filter(
                (array) $hooks->getValue(),
                static fn(mixed $hook): bool => !$hook instanceof $class,
            );
            $hooks->setValue(null, array_values($others));
        } catch (Throwable) {
            // A Laravel that keeps its hooks elsewhere must still boot. A hook that runs twice adds the same values.
            return;
        }
    }
}
