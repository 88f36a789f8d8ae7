<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

use QueenMonitor\Text\Figures;

/** How many failed jobs match. */
final class Tally
{
    private const MAX_NAMES = 200;

    public int $jobs = 0;

    /** False if the time ran out, so that there may be more. */
    public bool $isWhole = true;

    /** @var array<array-key, int> */
    private array $classes = [];

    public function add(string $class): void
    {
        $name = array_key_exists($class, $this->classes) || count($this->classes) < self::MAX_NAMES
            ? $class
            : '(other)';
        $this->classes[$name] = ($this->classes[$name] ?? 0) + 1;
        $this->jobs++;
    }

    /** @return list<array{class: string, jobs: int}> Most first. */
    public function classes(): array
    {
        arsort($this->classes);

        return array_map(
            static fn(string|int $class, int $jobs): array => ['class' => (string) $class, 'jobs' => $jobs],
            array_keys($this->classes),
            $this->classes,
        );
    }

    public function inWords(): string
    {
        return ($this->isWhole ? '' : 'At least ') . Figures::some($this->jobs, 'failed job');
    }
}
