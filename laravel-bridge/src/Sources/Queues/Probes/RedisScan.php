<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

/** One pass of SCAN over a connection's servers, which can be stopped after any call and taken up by a later run. */
final class RedisScan
{
    /** About a millisecond of the server's time. */
    public const KEYS_PER_CALL = 1000;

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

    public function step(RedisNodes $nodes, RedisKeys $keys): void
    {
        $address = (string) array_key_first($this->cursors);
        $start = $nodes->prefix . $keys->start;
        /** @var array{string, list<string>} $reply */
        $reply = $nodes->send(
            $address,
            'SCAN',
            $this->cursors[$address],
            'MATCH',
            addcslashes($start, '\\*?[]') . '*',
            'COUNT',
            (string) self::KEYS_PER_CALL,
        );
        foreach ($reply[1] as $key) {
            $queue = $keys->queueOf(substr($key, strlen($start)));
            if ($queue !== null) {
                $this->queues[$queue] = true;
            }
        }
        $this->calls++;
        $this->cursors[$address] = (string) $reply[0];
        if ($this->cursors[$address] === '0') {
            unset($this->cursors[$address]);
        }
    }
}
