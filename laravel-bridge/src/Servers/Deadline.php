<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Throwable;

/**
 * How long one request or command may wait for servers, all together.
 *
 * A server that hangs is asked once. Each such wait shortens the next timeout, but never to nothing, so that hung
 * servers cannot hide a healthy one.
 */
final class Deadline
{
    /** With the time to boot and to render, an answer comes within 10 seconds. */
    public const SECONDS = 8.0;

    private const LONGEST_TIMEOUT = 2.0;

    private const SHORTEST_TIMEOUT = 0.5;

    /** For a query that the server is at work on. It applies where the deadline has been lifted. */
    private const LONGEST_QUERY = 30.0;

    /** A process that lives on, and asks again after this long, starts afresh. */
    private const FORGET_SECONDS = 60.0;

    private float $allowed = self::SECONDS;

    private float $waited = 0.0;

    /** The part of `$waited` that brought no answer. */
    private float $lost = 0.0;

    /** @var array<string, Throwable> */
    private array $hung = [];

    private ?float $startedAt = null;

    /** `INF` is for a caller that would rather wait for slow servers than leave a queue out. */
    public function allow(float $seconds): void
    {
        $this->allowed = $seconds;
    }

    /** How long a server may stay silent. */
    public function timeout(): float
    {
        $left = min($this->allowed, self::SECONDS) - $this->lost;

        return max(self::SHORTEST_TIMEOUT, min(self::LONGEST_TIMEOUT, $left / 3));
    }

    /** How long a database may work on a query. */
    public function queryTimeout(): float
    {
        return max(1.0, min(self::LONGEST_QUERY, ($this->allowed - $this->waited) * 0.75));
    }

    /**
     * For work that goes on queue after queue, on a server that does answer. Hung servers leave it a quarter of the time.
     *
     * @throws Unanswered
     */
    public function check(): void
    {
        if (($this->waited - $this->lost) >= max($this->allowed / 4, $this->allowed - $this->lost)) {
            throw new Unanswered(
                "Not measured: other queues used up the {$this->allowed} s allowed.",
                'Look for a queue server that is slow to answer.',
            );
        }
    }

    /**
     * @template T
     * @param string $server The same for every connection to one server.
     * @param Closure(): T $call It cannot be interrupted, so it must keep to `timeout()` itself.
     * @param bool $isAllWaiting False for a call whose time is mostly our own work, which counts only if it fails.
     * @return T
     * @throws Throwable What the call throws, or at once what was thrown when this server hung.
     */
    public function wait(string $server, Closure $call, bool $isAllWaiting = true): mixed
    {
        $started = Budget::now();
        if ($this->startedAt === null || ($started - $this->startedAt) > self::FORGET_SECONDS) {
            [$this->startedAt, $this->waited, $this->lost, $this->hung] = [$started, 0.0, 0.0, []];
        }
        if (array_key_exists($server, $this->hung)) {
            throw $this->hung[$server];
        }
        $timeout = $this->timeout();
        try {
            $result = $call();
        } catch (Throwable $fault) {
            $seconds = Budget::now() - $started;
            $this->lost += $seconds;
            $this->waited += $seconds;
            if ($seconds >= ($timeout * 0.9)) {
                $this->hung[$server] = $fault;
            }
            throw $fault;
        }
        $this->waited += $isAllWaiting ? Budget::now() - $started : 0.0;

        return $result;
    }

    /** How many servers have hung so far. */
    public function hungServers(): int
    {
        return count($this->hung);
    }
}
