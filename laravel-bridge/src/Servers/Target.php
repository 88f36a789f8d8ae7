<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

/** A queue to measure. Only the Queen driver has consumer groups. */
final class Target
{
    public function __construct(
        public readonly string $connection,
        public readonly string $queue,
        public readonly ?string $consumerGroup = null,
    ) {}

    /**
     * @param list<string> $queues
     * @return list<self>
     */
    public static function each(string $connection, array $queues, ?string $consumerGroup = null): array
    {
        return array_map(static fn(string $queue): self => new self($connection, $queue, $consumerGroup), $queues);
    }

    /** The same for all of a queue's consumer groups, and in the order that queues are listed in. */
    public function queueKey(): string
    {
        return "{$this->connection}\0{$this->queue}";
    }
}
