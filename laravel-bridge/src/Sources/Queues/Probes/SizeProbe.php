<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Queue\Queue;
use Illuminate\Queue\SqsQueue;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\ManagedQueues;
use QueenMonitor\Sources\Queues\Measurement;
use ReflectionMethod;
use Throwable;

/** Any other driver, through Laravel's size methods. Before Laravel 12.19 there is only `size()`. */
final readonly class SizeProbe
{
    /** Beanstalkd forgets a tube as soon as it is empty and nobody watches it. */
    private const NO_SUCH_TUBE = 'Pheanstalk\Exception\TubeNotFoundException';

    /** Their methods for delayed and reserved jobs give 0, whatever there is. */
    private const DRIVERS_THAT_SEE_ONLY_PENDING = ['rabbitmq'];

    public function __construct(
        private Connections $connections,
        private SqsProbe $sqs,
        private Deadline $deadline,
        private ManagedQueues $managed,
    ) {}

    /** @param list<Target> $targets */
    public function survey(Queue $driver, string $connection, array $targets, bool $searches): ProbeResult
    {
        $isManaged = $this->managed->includes($connection);
        $measure = function (Target $target) use ($driver, $isManaged): Measurement {
            try {
                $this->deadline->check();

                return $this->deadline->wait("queue {$target->connection}", fn(): Measurement => $isManaged
                    || $driver instanceof SqsQueue
                        ? $this->sqs->measure($driver, $target, $this->deadline->timeout())
                        : $this->measure($driver, $target));
            } catch (Throwable $fault) {
                return $fault::class === self::NO_SUCH_TUBE
                    ? new Measurement($target, 0, 0, 0, 0)
                    : Measurement::failed($target, $fault);
            }
        };

        if ($isManaged) {
            $asked = array_map(static fn(Target $target): string => $target->queue, $targets);
            $others = $searches ? array_values(array_diff($this->managed->of($connection), $asked)) : [];

            return new ProbeResult(
                array_map($measure, $targets),
                array_map($measure, Target::each($connection, $others)),
                new Listing($connection, 'complete'),
            );
        }

        return new ProbeResult(
            array_map($measure, $targets),
            [],
            new Listing(
                $connection,
                'unsupported',
                "The {$this->connections->driver(
                    $connection,
                )} driver cannot list its queues, so one of {$connection} that no "
                . 'worker has served is missing here. Name it in `waits` to have it watched.',
            ),
        );
    }

    private function measure(Queue $driver, Target $target): Measurement
    {
        $pending = self::ask($driver, method_exists($driver, 'pendingSize') ? 'pendingSize' : 'size', $target);
        $now = Carbon::now()->getTimestamp();
        $oldest = $pending === 0 ? $now : self::ask($driver, 'creationTimeOfOldestPendingJob', $target);
        $seesAll = !in_array(
            $this->connections->driver($target->connection),
            self::DRIVERS_THAT_SEE_ONLY_PENDING,
            true,
        );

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
