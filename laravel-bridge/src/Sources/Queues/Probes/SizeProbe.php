<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Queue\Queue;
use Illuminate\Support\Carbon;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Measurement;
use ReflectionMethod;
use Throwable;

/** Any other driver, through Laravel's size methods. Before Laravel 12.19 there is only `size()`. */
final readonly class SizeProbe
{
    /** Beanstalkd forgets a tube as soon as it is empty and nobody watches it. */
    private const NO_SUCH_TUBE = 'Pheanstalk\Exception\TubeNotFoundException';

    /** This driver's methods for delayed and reserved jobs give 0, whatever there is. */
    private const DRIVER_THAT_SEES_ONLY_PENDING = 'rabbitmq';

    public function __construct(
        private Connections $connections,
    ) {}

    public function measure(Queue $driver, Target $target): Measurement
    {
        try {
            return $this->sizes($driver, $target);
        } catch (Throwable $fault) {
            return $fault::class === self::NO_SUCH_TUBE ? new Measurement($target, 0, 0, 0, 0) : throw $fault;
        }
    }

    private function sizes(Queue $driver, Target $target): Measurement
    {
        $pending = self::ask($driver, method_exists($driver, 'pendingSize') ? 'pendingSize' : 'size', $target);
        $now = Carbon::now()->getTimestamp();
        $oldest = $pending === 0 ? $now : self::ask($driver, 'creationTimeOfOldestPendingJob', $target);
        $seesAll = $this->connections->driver($target->connection) !== self::DRIVER_THAT_SEES_ONLY_PENDING;

        return new Measurement(
            $target,
            pending: $pending,
            delayed: $seesAll ? self::ask($driver, 'delayedSize', $target) : null,
            running: $seesAll ? self::ask($driver, 'reservedSize', $target) : null,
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
