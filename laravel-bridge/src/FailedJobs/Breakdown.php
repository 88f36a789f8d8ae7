<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

use Illuminate\Support\Str;

/** Failed jobs by class, by queue and by distinct message. Its memory does not grow with their number. */
final class Breakdown
{
    private const MAX_LINES = 200;

    private const OTHER = '(other)';

    /** @var array<array-key, int> */
    private array $classes = [];

    /** @var array<array-key, int> */
    private array $queues = [];

    /** @var array<string, array{class: string, exception: ?string, message: ?string, jobs: int, pattern: string, shape: string}> */
    private array $messages = [];

    public function add(FailedJob $job): void
    {
        self::count($this->classes, $job->line->class);
        self::count($this->queues, "{$job->row->connection}:{$job->queue}");
        $line = $job->line;
        $key = "{$line->class}\0{$line->exception}\0{$line->pattern}";
        $isOwn = array_key_exists($key, $this->messages) || count($this->messages) < self::MAX_LINES;
        $first = $this->messages[$isOwn ? $key : self::OTHER] ?? [
            'class' => $isOwn ? $line->class : self::OTHER,
            'exception' => $isOwn ? $line->exception : null,
            'message' => $isOwn ? $line->message : null,
            'jobs' => 0,
            'pattern' => $isOwn ? (string) $line->pattern : '',
            'shape' => $isOwn ? "{$line->class}\0{$line->exception}\0{$line->shape}" : '',
        ];
        $first['message'] = $isOwn && $first['message'] !== $line->message ? $line->pattern : $first['message'];
        $first['jobs']++;
        $this->messages[$isOwn ? $key : self::OTHER] = $first;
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

    /**
     * An ellipsis stands for an id that varies.
     *
     * @return list<array{class: string, exception: ?string, message: ?string, jobs: int}> Most first.
     */
    public function messages(): array
    {
        $lines = array_values($this->messages);
        usort(
            $lines,
            static fn(array $a, array $b): int => substr_count($b['pattern'], '…') <=> substr_count($a['pattern'], '…'),
        );
        $merged = [];
        foreach ($lines as $line) {
            // A number that could be an HTTP error is an id after all, where others have an id in its place.
            $wider = array_key_first(array_filter(
                $merged,
                static fn(array $own): bool => $own['shape'] === $line['shape']
                && Str::is(strtr($own['pattern'], ['…' => '*']), $line['pattern']),
            ));
            $merged[$wider ?? count($merged)] = $wider === null
                ? $line
                : [
                    ...$merged[$wider],
                    'message' => $merged[$wider]['pattern'],
                    'jobs' => $merged[$wider]['jobs'] + $line['jobs'],
                ];
        }
        usort($merged, static fn(array $a, array $b): int => $b['jobs'] <=> $a['jobs']);

        return array_map(static fn(array $line): array => [
            'class' => $line['class'],
            'exception' => $line['exception'],
            'message' => $line['message'],
            'jobs' => $line['jobs'],
        ], $merged);
    }

    /** @param array<array-key, int> $counts */
    private static function count(array &$counts, string $name): void
    {
        $name = array_key_exists($name, $counts) || count($counts) < self::MAX_LINES ? $name : self::OTHER;
        $counts[$name] = ($counts[$name] ?? 0) + 1;
    }
}
