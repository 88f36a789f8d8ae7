<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\Factory;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use QueenMonitor\Native\Reports;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use Throwable;

/** Measures a connection's queues with the probe that suits its driver. */
final readonly class Prober
{
    public function __construct(
        private Container $container,
        private Factory $queues,
        private Connections $connections,
    ) {}

    /**
     * @param list<Target> $targets
     * @param bool $searches Whether to look for other queues too.
     */
    public function survey(string $connection, array $targets, bool $searches, Reports $reports): ProbeResult
    {
        try {
            $name = $this->connections->driver($connection);
            if ($name === null) {
                throw new Unanswered(
                    "There is no connection [{$connection}] in config/queue.php.",
                    'Correct that name where it is used, such as in `waits`.',
                );
            }
            if ($name === 'queen') {
                return $this->container->make(QueenProbe::class)->survey($reports, $connection, $targets, $searches);
            }
            // By class, so that Horizon's driver and other subclasses are measured as what they extend.
            $driver = $this->queues->connection($connection);

            return match (true) {
                $driver instanceof DatabaseQueue => $this->container->make(DatabaseProbe::class)->survey(
                    $driver,
                    $connection,
                    $targets,
                    $searches,
                ),
                $driver instanceof RedisQueue => $this->container->make(RedisProbe::class)->survey(
                    $driver,
                    $connection,
                    $targets,
                    $searches,
                ),
                default => $this->container->make(SizeProbe::class)->survey($driver, $connection, $targets, $searches),
            };
        } catch (Throwable $fault) {
            return ProbeResult::failed($connection, $targets, $fault);
        }
    }
}
