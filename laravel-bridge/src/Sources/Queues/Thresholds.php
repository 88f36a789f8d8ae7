<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Carbon\CarbonInterval;
use DateInterval;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Requests\Wait;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Names;
use QueenMonitor\Servers\Target;
use QueenMonitor\Settings\Duration;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\Type;

/** Reads `waits`: how long each queue's oldest job may wait. The judge does the matching. */
final readonly class Thresholds
{
    public function __construct(
        private Settings $settings,
        private Connections $connections,
    ) {}

    /**
     * The first that matches a queue applies: its own entry, one that it shares, then patterns, the longest first.
     * A mistyped entry leaves its queues the general threshold.
     *
     * @return list<Wait>
     */
    public function inOrder(): array
    {
        $general = $this->settings->int('wait_threshold');
        [$ranked, $hasUsable] = [[], false];
        foreach ($this->entries() as $key => $text) {
            [$targets, $seconds] = [$this->named($key), Type::TimeLimit->parse($text)];
            $hasUsable = $hasUsable || $targets !== [] && $seconds !== null;
            foreach ($targets as $target) {
                $name = "{$target->connection}:{$target->queue}";
                $breadth = str_contains($name, '*') ? -strlen(str_replace('*', '', $name)) : PHP_INT_MIN;
                $ranked[] = [
                    [$seconds === null, $breadth, count($targets) > 1],
                    new Wait($target->connection, $target->queue, (int) ($seconds ?? $general)),
                ];
            }
        }
        usort($ranked, static fn(array $one, array $other): int => $one[0] <=> $other[0]);
        /** @var list<Wait> $waits */
        $waits = array_column($ranked, 1);

        foreach ($hasUsable ? $this->beyondOfficialWaits(array_column($waits, 'connection')) : ['*'] as $connection) {
            $waits[] = new Wait($connection, '*', $general);
        }

        return $waits;
    }

    /** @return list<Fault> */
    public function problems(): array
    {
        $cure = 'Correct it under `waits`. The other entries apply meanwhile.';
        if (!is_array($this->settings->raw('waits') ?? [])) {
            return [new Fault('waits', "`waits` must be an array such as ['redis:default' => 60].", $cure)];
        }
        $problems = [];
        foreach ($this->entries() as $key => $text) {
            if ($this->named($key) === [] || Duration::canRead($text) && Type::TimeLimit->parse($text) === null) {
                $message = "The wait threshold [{$key}] must name a queue and give seconds or a duration, as in 'redis:default' => 60 or '5 minutes'.";
                $problems[] = new Fault("waits.{$key}", $message, $cure);
            }
        }

        return $problems;
    }

    /**
     * The queues that `waits` names outright, even where their threshold is unusable.
     *
     * @return list<Target>
     */
    public function targets(): array
    {
        return array_values(array_filter(
            array_merge(...array_map($this->named(...), array_keys($this->entries()))),
            static fn(Target $target): bool => !str_contains($target->queueKey(), '*'),
        ));
    }

    /**
     * The official client ships with `waits` for its own queues, which must not cost other drivers their threshold.
     *
     * @param list<string> $named The connections that have entries.
     * @return list<string>
     */
    private function beyondOfficialWaits(array $named): array
    {
        $isOurs = is_array(config('queen-monitor.waits')) && config('queen-monitor.waits') !== [];
        $isOther = fn(string $name): bool => $this->connections->driver($name) !== 'queen';

        return $isOurs ? [] : array_values(array_filter(array_diff($this->connections->names(), $named), $isOther));
    }

    /** @return array<array-key, string> */
    private function entries(): array
    {
        $waits = $this->settings->raw('waits');

        return array_map(
            static fn(mixed $wait): string => match (true) {
                $wait instanceof DateInterval => (string) (int) CarbonInterval::instance($wait)->totalSeconds,
                is_array($wait) => '',
                default => Settings::typed($wait),
            },
            is_array($waits) ? $waits : [],
        );
    }

    /** @return list<Target> */
    private function named(int|string $key): array
    {
        $hasQueen = $this->connections->driver('queen') !== null;
        // An entry without a key, or with only a connection, would leave the real queues unwatched.
        if (is_int($key) || !$hasQueen && $this->connections->driver($key) !== null) {
            return [];
        }
        $implied = match (true) {
            str_contains($key, '*') => '*',
            $hasQueen => 'queen',
            default => $this->connections->default(),
        };
        [$connection, $queues] = str_contains($key, ':') ? explode(':', $key, 2) : [$implied, $key];
        $connection = $this->connections->source(trim($connection));

        $name = fn(string $written): string => $this->connections->queueName($connection, $written);

        return Target::each($connection, $connection === '' ? [] : array_map($name, Names::listed($queues)));
    }
}
