<?php

declare(strict_types=1);

namespace QueenMonitor\Queues\Probes;

use Illuminate\Contracts\Queue\Factory;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\RedisQueue;
use InvalidArgumentException;
use QueenMonitor\Native\Reports;
use QueenMonitor\Queues\Connections;
use QueenMonitor\Queues\Measurement;
use QueenMonitor\Queues\Target;
use QueenMonitor\Queues\TimeBudget;
use Throwable;

/** Measures a queue with the probe that suits its driver. */
final class Prober
{
    public function __construct(
        private readonly Factory $queues,
        private readonly Connections $connections,
        private readonly DatabaseProbe $database,
        private readonly RedisProbe $redis,
        private readonly QueenProbe $queen,
    ) {}

    public function measure(Target $target, Reports $reports, TimeBudget $budget): Measurement
    {
        try {
            return $budget->spend($target->connection, fn(): Measurement => $this->byDriver($target, $reports));
        } catch (Throwable $fault) {
            return Measurement::failed($fault);
        }
    }

    private function byDriver(Target $target, Reports $reports): Measurement
    {
        $name = $this->connections->driver($target->connection);
        if ($name === null) {
            throw new InvalidArgumentException("There is no connection [{$target->connection}] in config/queue.php.");
        }
        if ($name === 'queen') {
            return $this->queen->measure($reports, $target);
        }
        // By class, so that Horizon's driver and other subclasses are measured as what they extend.
        $driver = $this->queues->connection($target->connection);

        return match (true) {
            $driver instanceof DatabaseQueue => $this->database->measure($driver, $target),
            $driver instanceof RedisQueue => $this->redis->measure($driver, $target),
            default => SizeProbe::measure($driver, $target),
        };
    }
}
