<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Illuminate\Queue\Queue;
use ReflectionProperty;

/** Laravel's list of payload hooks is static, so it outlives an application that boots twice in one process. */
final class PayloadHooks
{
    /** @param class-string $class */
    public static function remove(string $class): void
    {
        $hooks = new ReflectionProperty(Queue::class, 'createPayloadCallbacks');
        $others = array_filter((array) $hooks->getValue(), static fn(mixed $hook): bool => !$hook instanceof $class);
        $hooks->setValue(null, array_values($others));
    }
}
