<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Broadcasting\BroadcastEvent;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Queue\CallQueuedClosure;
use Throwable;

/** What only some jobs need in their payload: a closure's place, a unique lock, a chain, and the class that is carried. */
final class DispatchStamp
{
    private ?UniqueDispatches $unique = null;

    private ?ClosurePlace $closures = null;

    /** A job of any other class needs it only in a batch or a chain, or under a name that is not its class's. */
    public static function isAlwaysNeededBy(object $job): bool
    {
        return (
            $job instanceof CallQueuedClosure
            || $job instanceof CallQueuedListener
            || $job instanceof ShouldBeUnique
            || $job instanceof BroadcastEvent
        );
    }

    /**
     * @param array<array-key, mixed> $payload
     * @return array<string, int|string>
     */
    public function of(object $job, mixed $connection, mixed $queue, array $payload): array
    {
        try {
            $stamp = [];
            if (
                $job instanceof CallQueuedClosure
                || $job instanceof CallQueuedListener
                || ($job->batchId ?? null) !== null
            ) {
                $stamp += array_filter(['queenClosure' => ($this->closures ??= new ClosurePlace())->of($job)]);
            }
            if ($job instanceof ShouldBeUnique || $job instanceof CallQueuedListener) {
                $stamp += ($this->unique ??= new UniqueDispatches())->begin($job, $connection, $queue);
            }
            $stamp += ChainStamp::of($job, \array_key_exists('batchId', (array) $payload['data']));

            return $stamp + array_filter(['queenClass' => CarriedClass::of($job, $payload['displayName'] ?? null)]);
        } catch (Throwable) {
            return [];
        }
    }
}
