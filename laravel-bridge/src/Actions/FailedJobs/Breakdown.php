<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use Illuminate\Support\Arr;
use QueenMonitor\Sources\FailedJobs\FailedJob;

/** Failed jobs by class, by queue and by distinct message. Its memory does not grow with their number. */
final class Breakdown
{
    private const MAX_LINES = 200;

    private const OTHER = '(other)';

    /** @var array<array-key, int> */
    private array $classes = [];

    /** @var array<array-key, int> */
    private array $queues = [];

    /** @var array<string, MessageCount> */
    private array $messages = [];

    public function add(FailedJob $job): void
    {
        self::count($this->classes, $job->line->class);
        self::count($this->queues, "{$job->row->connection}:{$job->queue}");
        $own = MessageCount::of($job->line);
        $hasRoom = array_key_exists($own->key(), $this->messages) || count($this->messages) < self::MAX_LINES;
        $own = $hasRoom ? $own : new MessageCount(self::OTHER);
        array_key_exists($own->key(), $this->messages)
            ? $this->messages[$own->key()]->add($own)
            : ($this->messages[$own->key()] = $own);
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

    /** @return list<string> Each with its connection, most jobs first. */
    public function queues(): array
    {
        arsort($this->queues);

        return array_map(strval(...), array_keys($this->queues));
    }

    /** @return list<MessageCount> Most first. */
    public function messages(): array
    {
        [$lines, $merged] = [array_values($this->messages), []];
        usort($lines, static fn(MessageCount $a, MessageCount $b): int => $b->ids() <=> $a->ids());
        foreach ($lines as $line) {
            $wider = Arr::first($merged, static fn(MessageCount $own): bool => $own->covers($line));
            $wider instanceof MessageCount ? $wider->add($line) : ($merged[] = clone $line);
        }
        usort($merged, static fn(MessageCount $a, MessageCount $b): int => $b->jobs <=> $a->jobs);

        return $merged;
    }

    /** @param array<array-key, int> $counts */
    private static function count(array &$counts, string $name): void
    {
        $name = array_key_exists($name, $counts) || count($counts) < self::MAX_LINES ? $name : self::OTHER;
        $counts[$name] = ($counts[$name] ?? 0) + 1;
    }
}
