<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Closure;
use RuntimeException;
use Throwable;

/** Keeps one slow server from using up a scrape. It cannot interrupt a call, only decline the next. */
final class TimeBudget
{
    /** A call that fails this slowly has timed out, and the connection's next call would too. */
    private const SLOW_FAILURE_SECONDS = 1.0;

    private float $spent = 0.0;

    /** @var array<string, Throwable> */
    private array $givenUp = [];

    public function __construct(
        private readonly float $seconds,
    ) {}

    /**
     * @template T
     * @param Closure(): T $call
     * @return T
     * @throws Throwable
     */
    public function spend(string $connection, Closure $call): mixed
    {
        if (array_key_exists($connection, $this->givenUp)) {
            throw $this->givenUp[$connection];
        }
        if ($this->spent >= $this->seconds) {
            throw new RuntimeException("Not measured: other queues used up the {$this->seconds} s allowed.");
        }
        $started = self::now();
        try {
            return $call();
        } catch (Throwable $fault) {
            if ((self::now() - $started) >= self::SLOW_FAILURE_SECONDS) {
                $this->givenUp[$connection] = $fault;
            }
            throw $fault;
        } finally {
            $this->spent += self::now() - $started;
        }
    }

    private static function now(): float
    {
        return (float) hrtime(true) / 1e9;
    }
}
