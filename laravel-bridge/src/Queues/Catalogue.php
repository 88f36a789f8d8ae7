<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use QueenMonitor\Queues\Probes\DatabaseProbe;
use QueenMonitor\Settings\Brokers;
use Throwable;

/** Decides which queues are worth measuring. */
final class Catalogue
{
    /** Every application has these in its configuration, and most have no server behind them. */
    private const STOCK_CONNECTIONS = ['database', 'beanstalkd', 'sqs', 'redis', 'failover'];

    public function __construct(
        private readonly Connections $connections,
        private readonly Thresholds $thresholds,
        private readonly SupervisedQueues $supervised,
        private readonly Brokers $brokers,
        private readonly DatabaseProbe $database,
    ) {}

    /**
     * The queues that are configured, have a threshold or were worked. It connects to nothing.
     *
     * @param list<Target> $worked
     * @return list<Target>
     */
    public function known(array $worked): array
    {
        $supervised = $this->supervised->all();
        // A connection that has been removed is forgotten, but one misspelt in a threshold must show as an error.
        $existing = array_filter(
            [...$this->ofConnections(), ...$supervised, ...$worked],
            fn(Target $target): bool => $this->connections->driver($target->connection) !== null,
        );
        $queues = [];
        foreach ([...$existing, ...$this->thresholds->targets()] as $target) {
            if ($this->connections->holdsJobs($target->connection)) {
                $queues[$target->queueKey()] ??= $this->perConsumerGroup($target, $supervised);
            }
        }

        return array_merge(...array_values($queues));
    }

    /**
     * Further queues that hold jobs in the tables of the known ones. Connections that share a table list each once.
     *
     * @param list<Target> $known
     * @return list<Target>
     */
    public function discovered(array $known, TimeBudget $budget): array
    {
        $tables = [];
        foreach ($known as $target) {
            if ($this->connections->driver($target->connection) === 'database') {
                $tables[$this->database->tableOf($target->connection)][] = $target;
            }
        }
        $found = [];
        foreach ($tables as $targets) {
            $connection = $targets[0]->connection;
            try {
                $names = $budget->spend($connection, fn(): array => $this->database->queueNames($connection));
            } catch (Throwable) {
                // The known queues of this table show the fault.
                continue;
            }
            $listed = array_map(static fn(Target $target): string => $target->queue, $targets);
            $found[] = Target::each($connection, array_values(array_diff($names, $listed)));
        }

        return array_values(array_merge(...$found));
    }

    /** @return list<Target> */
    private function ofConnections(): array
    {
        $targets = [];
        $added = array_diff($this->connections->names(), self::STOCK_CONNECTIONS);
        foreach ([$this->connections->default(), ...$added] as $name) {
            foreach ($this->connections->destinations($name) as $connection) {
                $targets[] = Target::each($connection, $this->connections->defaultQueues($connection));
            }
        }

        return array_merge(...$targets);
    }

    /**
     * @param list<Target> $supervised
     * @return list<Target>
     */
    private function perConsumerGroup(Target $queue, array $supervised): array
    {
        if ($this->connections->driver($queue->connection) !== 'queen') {
            return [new Target($queue->connection, $queue->queue)];
        }
        $usual = $this->brokers->consumerGroup($queue->connection);
        $pools = array_filter($supervised, static fn(Target $pool): bool => $pool->queueKey() === $queue->queueKey());
        $groups = array_unique(array_map(static fn(Target $pool): string => $pool->consumerGroup ?? $usual, $pools));

        return array_map(
            static fn(string $group): Target => new Target($queue->connection, $queue->queue, $group),
            $groups === [] ? [$usual] : array_values($groups),
        );
    }
}
