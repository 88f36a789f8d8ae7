<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Illuminate\Contracts\Queue\Queue;
use Illuminate\Support\Carbon;
use QueenMonitor\Queues\Measurement;
use QueenMonitor\Queues\Target;
use ReflectionMethod;

/** Any other driver, through Laravel's size methods. Before Laravel 12.19 there is only `size()`. */
final class SizeProbe
{
    public static function measure(Queue $driver, Target $target): Measurement
    {
        $pending = self::ask($driver, method_exists($driver, 'pendingSize') ? 'pendingSize' : 'size', $target);
        $now = Carbon::now()->getTimestamp();
        $oldest = $pending === 0 ? $now : self::ask($driver, 'creationTimeOfOldestPendingJob', $target);

        return new Measurement(
            pending: $pending,
            delayed: self::ask($driver, 'delayedSize', $target),
            running: self::ask($driver, 'reservedSize', $target),
            oldestWaitSeconds: $oldest === null ? null : max(0, $now - $oldest),
        );
    }

    private static function ask(Queue $driver, string $method, Target $target): ?int
    {
        $answer = method_exists($driver, $method)
            ? (new ReflectionMethod($driver, $method))->invoke($driver, $target->queue)
            : null;

        return is_numeric($answer) && (int) $answer >= 0 ? (int) $answer : null;
    }
}
