<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use QueenMonitor\Servers\Budget;

/** One pass of SCAN over a connection's servers, which can be stopped after any call and taken up by a later run. */
final class RedisScan
{
    /**
     * @param array<string, string> $cursors By address, for the servers that are not done.
     * @param array<array-key, true> $queues
     */
    public function __construct(
        public array $cursors,
        public array $queues = [],
        public int $calls = 0,
    ) {}

    public static function begin(RedisNodes $nodes): self
    {
        return new self(array_fill_keys($nodes->addresses(), '0'));
    }

    public function isDone(): bool
    {
        return $this->cursors === [];
    }

    public function advance(RedisNodes $nodes, RedisKeys $keys, Budget $budget): void
    {
        while (!$this->isDone() && !$budget->isSpent()) {
            $address = (string) array_key_first($this->cursors);
            [$this->cursors[$address], $found] = $nodes->scan($address, $this->cursors[$address], $keys->start, '*');
            foreach (array_filter(array_map($keys->queueOf(...), $found), is_string(...)) as $queue) {
                $this->queues[$queue] = true;
            }
            $this->calls++;
            if ($this->cursors[$address] === '0') {
                unset($this->cursors[$address]);
            }
        }
    }
}
