<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\Queue;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use Illuminate\Queue\SqsQueue;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Queues\ManagedQueues;
use QueenMonitor\Sources\Queues\Measurement;
use QueenMonitor\Sources\Queues\QueueDrivers;
use Throwable;

/** Measures a connection's queues with the probe that suits its driver. */
final readonly class Prober
{
    public function __construct(
        private Container $container,
        private QueueDrivers $drivers,
        private Connections $connections,
        private ManagedQueues $managed,
        private Deadline $deadline,
    ) {}

    /**
     * @param list<Target> $targets
     * @param bool $searches Whether to look for other queues too.
     */
    public function survey(string $connection, array $targets, bool $searches, Reports $reports): ProbeResult
    {
        try {
            if ($this->connections->driver($connection) === null) {
                throw new Unanswered(
                    "There is no connection [{$connection}] in config/queue.php.",
                    'Correct that name where it is used, such as in `waits`.',
                );
            }
            $driver = $this->drivers->of($connection);
            if ($driver === null) {
                return $this->container->make(QueenProbe::class)->survey($reports, $connection, $targets, $searches);
            }
            // By class, so that Horizon's driver and other subclasses are measured as what they extend.
            if ($driver instanceof DatabaseQueue) {
                return $this->container->make(DatabaseProbe::class)->survey($driver, $connection, $targets, $searches);
            }

            return $driver instanceof RedisQueue
                ? $this->container->make(RedisProbe::class)->survey($driver, $connection, $targets, $searches)
                : $this->queueByQueue($driver, $connection, $targets, $searches);
        } catch (Throwable $fault) {
            return ProbeResult::failed($connection, $targets, $fault);
        }
    }

    /** @param list<Target> $targets */
    private function queueByQueue(Queue $driver, string $connection, array $targets, bool $searches): ProbeResult
    {
        $isManaged = $this->managed->includes($connection);
        $probe = $isManaged || $driver instanceof SqsQueue
            ? new SqsProbe($this->connections, $this->deadline)
            : new SizeProbe($this->connections);
        $measure = function (Target $target) use ($probe, $driver, $connection): Measurement {
            try {
                $this->deadline->check();

                return $this->deadline->wait("queue {$connection}", static fn(): Measurement => $probe->measure(
                    $driver,
                    $target,
                ));
            } catch (Throwable $fault) {
                return Measurement::failed($target, $fault);
            }
        };
        $others = $isManaged && $searches ? $this->managed->of($connection) : [];
        $others = Target::each($connection, array_values(array_diff($others, array_column($targets, 'queue'))));
        $unlisted =
            "The {$this->connections->driver($connection)} driver cannot list its queues, "
            . "so one of {$connection} that no worker has served is missing here. Name it in `waits` to have it watched.";

        return new ProbeResult(
            array_map($measure, $targets),
            array_map($measure, $others),
            $isManaged ? new Listing($connection, 'complete') : new Listing($connection, 'unsupported', $unlisted),
        );
    }
}
