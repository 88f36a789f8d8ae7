<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use InvalidArgumentException;
use QueenMonitor\Settings\Settings;

/** How many seconds each queue's oldest job may wait. */
final class Thresholds
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Connections $connections,
    ) {}

    /**
     * By `connection:queue`, one queue to a key. A queue whose threshold is 0 has none, and is left out.
     *
     * @return array<string, int>
     * @throws InvalidArgumentException if an entry of `waits` is not a queue with a number of seconds
     */
    public function configured(): array
    {
        return array_filter($this->parse());
    }

    /**
     * Null if the queue has none. While `waits` is empty, every queue has the general threshold.
     *
     * @throws InvalidArgumentException as `configured()` does
     */
    public function for(string $connection, string $queue): ?int
    {
        $waits = $this->parse();
        $seconds = $waits === [] ? $this->settings->int('wait_threshold') : $waits["{$connection}:{$queue}"] ?? 0;

        return $seconds > 0 ? $seconds : null;
    }

    /** As `for()`, but passing over unusable entries, so that one typo does not silence every queue's alert. */
    public function despiteFaults(string $connection, string $queue): ?int
    {
        $seconds = $this->targets() === []
            ? $this->settings->int('wait_threshold')
            : $this->parse(skipsFaults: true)["{$connection}:{$queue}"] ?? 0;

        return $seconds > 0 ? $seconds : null;
    }

    /**
     * The queues that `waits` names, even where their threshold is unusable.
     *
     * @return list<Target>
     */
    public function targets(): array
    {
        return array_merge(...array_map($this->named(...), array_keys((array) $this->settings->raw('waits'))));
    }

    /** @return array<string, int> */
    private function parse(bool $skipsFaults = false): array
    {
        $waits = $this->settings->raw('waits') ?? [];
        if (!is_array($waits)) {
            throw new InvalidArgumentException("`waits` must be an array such as ['redis:default' => 60].");
        }
        $own = [];
        $shared = [];
        foreach (array_keys($waits) as $key) {
            $seconds = self::seconds($waits[$key]);
            $targets = $this->named($key);
            if ($seconds === null || $targets === []) {
                if ($skipsFaults) {
                    continue;
                }
                throw new InvalidArgumentException(
                    "The wait threshold [{$key}] must name a queue and give whole seconds, as in 'redis:default' => 60.",
                );
            }
            $keys = array_map(static fn(Target $target): string => "{$target->connection}:{$target->queue}", $targets);
            if (count($keys) === 1) {
                $own += array_fill_keys($keys, $seconds);
                continue;
            }
            $shared += array_fill_keys($keys, $seconds);
        }

        return $own + $shared;
    }

    /** @return list<Target> */
    private function named(int|string $key): array
    {
        $hasQueen = $this->connections->driver('queen') !== null;
        // An entry without a key, with a wildcard or with only a connection would leave the real queues unwatched.
        if (is_int($key) || str_contains($key, '*') || !$hasQueen && $this->connections->driver($key) !== null) {
            return [];
        }
        $implied = $hasQueen ? 'queen' : $this->connections->default();
        [$connection, $queues] = str_contains($key, ':') ? explode(':', $key, 2) : [$implied, $key];
        $connection = $this->connections->source(trim($connection));

        return Target::each($connection, $connection === '' ? [] : Names::listed($queues));
    }

    private static function seconds(mixed $value): ?int
    {
        $digits = is_int($value) || is_string($value) ? trim((string) $value) : '';

        return preg_match('/^\d+$/D', $digits) === 1 ? (int) $digits : null;
    }
}
