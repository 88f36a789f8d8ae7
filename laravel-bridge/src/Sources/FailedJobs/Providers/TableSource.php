<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Closure;
use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;
use Illuminate\Support\Str;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Row;
use stdClass;

/**
 * The table of the two database providers, whose own methods can only load all of it. It has no index for a filter,
 * so it is walked by id, in stretches that keep every query short.
 */
final readonly class TableSource implements Source
{
    private const IDS_IN_A_STRETCH = 2000;

    private const IDS_IN_AN_UNFILTERED_STRETCH = 100_000;

    /** Within every database's limit on a query's parameters. */
    private const MAX_LISTED = 500;

    private const MAX_EXCEPTION_CHARACTERS = 65_536;

    /** How far a time zone can be from UTC. `failed_at` is in its worker's zone, which may be any. */
    private const FURTHEST_ZONE_SECONDS = 14 * 3600;

    /** @param string $key The column that `queue:failed` shows as the id. */
    public function __construct(
        private Connection $database,
        private string $table,
        private string $key,
        private BoundedDatabase $bounded,
        private Taker $taker,
    ) {}

    public function newest(): int
    {
        return (int) $this->read(static fn(Builder $table): mixed => $table->max('id'));
    }

    public function rows(Filter $filter, int $upTo, bool $isNewestFirst, bool $withExceptions): iterable
    {
        $limit = $withExceptions ? 100 : 1000;
        foreach ($this->stretches($filter, $upTo, $isNewestFirst) as $end => $narrow) {
            $last = null;
            do {
                $rest = $isNewestFirst ? [0, $last === null ? $upTo : $last - 1] : [($last ?? 0) + 1, $upTo];
                $rows = $this->fetch(static fn(Builder $table): Builder => $narrow($table, $rest)
                    ->orderBy('id', $isNewestFirst ? 'desc' : 'asc')
                    ->limit($limit), $withExceptions);
                $last = count($rows) === $limit ? $rows[$limit - 1]->position : null;

                yield $last ?? $end => $rows;
            } while ($last !== null);
        }
    }

    public function counts(Filter $filter, int $upTo): iterable
    {
        foreach ($this->stretches($filter, $upTo, isNewestFirst: true) as $narrow) {
            yield fn(): int => $this->read(static fn(Builder $table): int => $narrow($table, [0, $upTo])->count());
        }
    }

    public function mark(Row $row): int
    {
        return $row->position;
    }

    public function marked(array $marks): array
    {
        $marked = static fn(Builder $table): Builder => $table->whereIntegerInRaw('id', $marks)->orderBy('id');

        return $this->fetch($marked, withExceptions: true);
    }

    public function payload(Row $row): ?string
    {
        $payload = $row->tail === null
            ? $row->head
            : $this->read(static fn(Builder $table): mixed => $table->where('id', $row->position)->value('payload'));

        return is_string($payload) ? $payload : null;
    }

    public function take(Row $row, Closure $meanwhile): bool
    {
        return $this->taker->take($row, $meanwhile);
    }

    /**
     * By the position at which each ends. Each is given the ids that are still wanted, and makes one range of those and
     * its own: of two, SQLite would search the wider.
     *
     * @return iterable<int, Closure(Builder, array{int, int}): Builder>
     */
    private function stretches(Filter $filter, int $upTo, bool $isNewestFirst): iterable
    {
        if ($filter->isByIds()) {
            $positions = $this->positions($filter->ids, $upTo);
            foreach (array_chunk($isNewestFirst ? array_reverse($positions) : $positions, self::MAX_LISTED) as $some) {
                yield $some[count($some) - 1] => static fn(Builder $table, array $rest): Builder => self::narrow(
                    $table->whereIn('id', $some)->whereBetween('id', $rest),
                    $filter,
                );
            }

            return;
        }
        $width = $filter->isEmpty() ? self::IDS_IN_AN_UNFILTERED_STRETCH : self::IDS_IN_A_STRETCH;
        for ($left = [0, $upTo]; ($start = $this->first($left, $isNewestFirst)) !== null;) {
            $ids = $isNewestFirst ? [$start - $width + 1, $start] : [$start, min($upTo, $start + $width - 1)];
            $left = $isNewestFirst ? [0, $ids[0] - 1] : [$ids[1] + 1, $upTo];

            yield $ids[$isNewestFirst ? 0 : 1] => static fn(Builder $table, array $rest): Builder => self::narrow(
                $table->whereBetween('id', [max($ids[0], $rest[0]), min($ids[1], $rest[1])]),
                $filter,
            );
        }
    }

    /** @param array{int, int} $between */
    private function first(array $between, bool $isNewestFirst): ?int
    {
        $id = $this->read(
            static fn(Builder $table): mixed => $table
                ->whereBetween('id', $between)
                ->orderBy('id', $isNewestFirst ? 'desc' : 'asc')
                ->value('id'),
        );

        return $id === null ? null : (int) $id;
    }

    /**
     * @param list<string> $ids
     * @return list<int> Lowest first.
     */
    private function positions(array $ids, int $upTo): array
    {
        $positions = [];
        $possible = $this->key === 'id' ? (preg_grep('/^\d{1,18}$/', $ids) ?: []) : $ids;
        foreach (array_chunk($possible, self::MAX_LISTED) as $some) {
            $found = $this->read(fn(Builder $table): array => $table->whereIn($this->key, $some)->pluck('id')->all());
            array_push($positions, ...array_map(intval(...), $found));
        }
        sort($positions);

        return array_values(array_filter($positions, static fn(int $position): bool => $position <= $upTo));
    }

    /** The extension applies the filter. This only spares it most of the rows that it would refuse. */
    private static function narrow(Builder $query, Filter $filter): Builder
    {
        foreach ([['>=', $filter->range?->since, -1], ['<=', $filter->range?->until, 1]] as [$operator, $at, $side]) {
            if ($at !== null) {
                $widened = max(1, $at + ($side * self::FURTHEST_ZONE_SECONDS));
                $query->where('failed_at', $operator, gmdate('Y-m-d H:i:s', $widened));
            }
        }
        $queue = Str::afterLast((string) $filter->get('queue'), ':');
        // A shell may have run a class's words together.
        $class = Str::afterLast(
            strtr(Str::chopEnd((string) $filter->get('class'), ['.php', '::class']), '/', '\\'),
            '\\',
        );
        $words = [
            'queue' => Str::contains((string) $filter->get('queue'), ['*', ','])
                ? null
                : self::word($queue, '/[a-z0-9]+/i'),
            'payload' => self::word($class, '/[A-Z][a-z]+/'),
            'exception' => self::word((string) $filter->get('message'), '/[a-z0-9]+/i'),
        ];
        foreach (array_filter($words) as $column => $word) {
            $query->whereLike($column, "%{$word}%");
        }

        return $query;
    }

    /** The longest word that is no part of "hidden": a shown message has that where the stored one has a secret. */
    private static function word(string $text, string $pattern): ?string
    {
        $found = [];
        preg_match_all($pattern, $text, $found);
        $words = array_filter($found[0], static fn(string $word): bool => !str_contains('hidden', strtolower($word)));
        usort($words, static fn(string $a, string $b): int => strlen($b) <=> strlen($a));

        return $words[0] ?? null;
    }

    /**
     * @param Closure(Builder): Builder $which
     * @return list<Row>
     */
    private function fetch(Closure $which, bool $withExceptions): array
    {
        $query = fn(Builder $table): array => $this->select($which($table), $withExceptions)->get()->all();

        return array_values(array_map(self::row(...), $this->read($query)));
    }

    private function select(Builder $query, bool $withExceptions): Builder
    {
        $query->select(['id', "{$this->key} as shown_id", 'connection', 'queue', 'failed_at']);
        $cut = PayloadEnds::driver($query) === 'sqlsrv' ? 'substring' : 'substr';
        $exception = $withExceptions ? "{$cut}(exception, 1, " . self::MAX_EXCEPTION_CHARACTERS . ')' : "''";

        return PayloadEnds::select($query)->selectRaw("{$exception} as thrown");
    }

    private static function row(stdClass $row): Row
    {
        return new Row(
            (int) $row->id,
            (string) $row->shown_id,
            (string) $row->connection,
            (string) $row->queue,
            (string) $row->failed_at,
            (string) $row->head,
            $row->tail === null ? null : (string) $row->tail,
            (int) $row->characters,
            (string) $row->thrown,
        );
    }

    /**
     * @template T
     * @param Closure(Builder): T $query
     * @return T
     */
    private function read(Closure $query): mixed
    {
        return $this->bounded->use(
            $this->database->getName(),
            fn(Connection $database): mixed => $query($database->table($this->table)),
        );
    }
}
