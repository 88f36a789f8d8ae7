<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Illuminate\Support\Arr;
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
        $inUse = [...$this->ofConnection($this->connections->default()), ...$supervised, ...$worked];
        $named = $this->thresholds->targets();
        // A connection that has been removed is forgotten, but one misspelt in a threshold must show as an error.
        $existing = array_filter(
            [...$inUse, ...$this->ofAddedConnections([...$inUse, ...$named])],
            fn(Target $target): bool => $this->connections->driver($target->connection) !== null,
        );
        $queues = [];
        foreach ([...$existing, ...$named] as $target) {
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
                $tables[$this->connections->place($target->connection)][] = $target;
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

    /**
     * Without a queue that is only another way to the jobs of one already listed.
     *
     * @param list<Target> $listed
     * @return list<Target>
     */
    private function ofAddedConnections(array $listed): array
    {
        $added = array_values(array_diff($this->connections->names(), self::STOCK_CONNECTIONS));
        $targets = array_merge(...array_map($this->ofConnection(...), $added));
        $byBacklog = fn(array $targets): array => Arr::keyBy($targets, $this->connections->backlog(...));

        /** @var list<Target> */
        return array_values(array_diff_key($byBacklog($targets), $byBacklog($listed)));
    }

    /** @return list<Target> */
    private function ofConnection(string $name): array
    {
        return array_merge(...array_map(fn(string $connection): array => Target::each(
            $connection,
            $this->connections->defaultQueues($connection),
        ), $this->connections->destinations($name)));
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
