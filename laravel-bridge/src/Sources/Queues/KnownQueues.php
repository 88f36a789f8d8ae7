<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Support\Arr;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Store\Brokers;
use QueenMonitor\Servers\Target;

/** The queues that can be named without asking any server, and so the connections that are in use. */
final readonly class KnownQueues
{
    /** Every application has these in its configuration, and most have no server behind them. */
    private const STOCK_CONNECTIONS = ['database', 'beanstalkd', 'sqs', 'redis', 'failover'];

    public function __construct(
        private Connections $connections,
        private QueueIdentity $identity,
        private Thresholds $thresholds,
        private SupervisedQueues $supervised,
        private Brokers $brokers,
    ) {}

    /**
     * The actual queues behind those that are configured, have a threshold or are among `$worked`.
     *
     * @param list<Target> $worked
     * @return list<Target>
     */
    public function with(array $worked): array
    {
        $actual = fn(array $targets): array => array_values(array_map($this->identity->actual(...), $targets));
        $supervised = $actual($this->supervised->all());
        $inUse = [...$this->ofConnection($this->connections->default()), ...$supervised, ...$actual($worked)];
        $named = $actual($this->thresholds->targets());
        // A connection that has been removed is forgotten, but one misspelt in a threshold must show as an error.
        $existing = array_flip($this->connections->names());
        $targets = array_filter(
            [...$inUse, ...$this->ofAddedConnections([...$inUse, ...$named])],
            static fn(Target $target): bool => array_key_exists($target->connection, $existing),
        );

        $queues = [];
        foreach ([...$targets, ...$named] as $target) {
            if ($this->connections->holdsJobs($target->connection)) {
                $queues[$target->queueKey()] ??= $this->perConsumerGroup($target, $supervised);
            }
        }

        return array_merge(...array_values($queues));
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
        $byJobs = fn(array $targets): array => Arr::keyBy($targets, $this->identity->jobs(...));

        /** @var list<Target> */
        return array_values(array_diff_key($byJobs($targets), $byJobs($listed)));
    }

    /** @return list<Target> */
    private function ofConnection(string $name): array
    {
        $targets = array_merge(...array_map(fn(string $connection): array => Target::each(
            $connection,
            $this->connections->defaultQueues($connection),
        ), $this->connections->destinations($name)));

        return array_map($this->identity->actual(...), $targets);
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
