<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Row;
use Throwable;

/** A provider that keeps no table, and so can only list every job. */
final class ListSource implements Source
{
    /** @var list<Row>|null Oldest first. */
    private ?array $rows = null;

    /** @var array<int, Row>|null */
    private ?array $byMark = null;

    public function __construct(
        private readonly Records $records,
        private readonly Taker $taker,
    ) {}

    public function newest(): int
    {
        return max([0, ...array_column($this->all(), 'position')]);
    }

    public function rows(Filter $filter, int $upTo, bool $isNewestFirst, bool $withExceptions): iterable
    {
        $ids = array_flip($filter->ids);
        $rows = array_filter(
            $this->all(),
            static fn(Row $row): bool => (
                $row->position <= $upTo
                && (!$filter->isByIds() || array_key_exists(strtolower($row->id), $ids))
            ),
        );
        foreach (array_chunk($isNewestFirst ? array_reverse($rows) : $rows, 100) as $some) {
            yield $some[count($some) - 1]->position => $some;
        }
    }

    public function counts(Filter $filter, int $upTo): iterable
    {
        foreach ($this->rows($filter, $upTo, isNewestFirst: true, withExceptions: false) as $some) {
            yield static fn(): int => count($some);
        }
    }

    /** A position shifts when a job of the same second is taken. */
    public function mark(Row $row): int
    {
        return intval(substr(hash('xxh3', "{$row->id}{$row->failedAt}{$row->head}{$row->tail}"), 0, 13), 16);
    }

    public function marked(array $marks): array
    {
        $this->byMark ??= array_combine(array_map($this->mark(...), $this->all()), $this->all());

        return array_values(array_filter(array_map(fn(int $mark): ?Row => $this->byMark[$mark] ?? null, $marks)));
    }

    public function payload(Row $row): ?string
    {
        $record = $this->records->find($row);

        return $record === null ? null : (string) data_get($record, 'payload');
    }

    public function take(Row $row, Closure $meanwhile): bool
    {
        return $this->taker->take($row, $meanwhile);
    }

    /**
     * @return list<Row>
     * @throws Unanswered
     */
    private function all(): array
    {
        if ($this->rows !== null) {
            return $this->rows;
        }
        $bySecond = [];
        try {
            foreach ($this->records->all() as $job) {
                $bySecond[(int) strtotime((string) data_get($job, 'failed_at'))][] = self::row($job);
            }
        } catch (Throwable $fault) {
            throw new Unanswered(
                'The failed jobs cannot be read (' . Unanswered::quote($fault) . ').',
                'Check `failed` in config/queue.php.',
            );
        }
        ksort($bySecond);
        [$rows, $position] = [[], 0];
        foreach ($bySecond as $second => $some) {
            foreach (array_reverse($some) as $rowAt) {
                // By its second, so that it keeps its place while others come and go.
                $position = max($position + 1, $second * 10_000);
                $rows[] = $rowAt($position);
            }
        }

        return $this->rows = $rows;
    }

    /** @return Closure(int): Row Given its position. It does not hold on to the whole payload. */
    private static function row(object $job): Closure
    {
        $text = static fn(string $name): string => (string) data_get($job, $name);
        ['head' => $head, 'tail' => $tail] = PayloadEnds::of($text('payload'));
        [$id, $connection, $queue] = [$text('id'), $text('connection'), $text('queue')];
        [$failedAt, $size, $exception] = [$text('failed_at'), strlen($text('payload')), $text('exception')];

        return static fn(int $position): Row => new Row(
            $position,
            $id,
            $connection,
            $queue,
            $failedAt,
            $head,
            $tail,
            $size,
            $exception,
        );
    }
}
