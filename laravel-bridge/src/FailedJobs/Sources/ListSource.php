<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sources;

use Closure;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Support\Facades\Cache;
use QueenMonitor\FailedJobs\Filter;
use QueenMonitor\FailedJobs\Row;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Servers\Unanswered;
use Throwable;

/** Any other provider, through Laravel's contract. That can only list every job, and has no lock of its own. */
final class ListSource implements Source
{
    /** A job whose taker was killed can be taken again after this long. */
    private const LOCK_SECONDS = 30;

    /** @var list<Row>|null Oldest first. */
    private ?array $rows = null;

    /** @var array<int, Row>|null */
    private ?array $byMark = null;

    public function __construct(
        private readonly FailedJobProviderInterface $provider,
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
        $job = $this->provider->find($row->id);

        return $job !== null && self::isSame($row, $job) ? (string) data_get($job, 'payload') : null;
    }

    public function take(Row $row, Closure $meanwhile): bool
    {
        return Cache::lock("queen-monitor:failed-job:{$row->id}", self::LOCK_SECONDS)->get(function () use (
            $row,
            $meanwhile,
        ): bool {
            if ($this->payload($row) === null) {
                return false;
            }
            $meanwhile();
            // If it has already failed again, forgetting its id would forget that too.
            if ($this->payload($row) !== null) {
                $this->provider->forget($row->id);
            }

            return true;
        }) === true;
    }

    private static function isSame(Row $row, object $job): bool
    {
        $own = self::row($job, 0);

        return [$own->failedAt, $own->head, $own->tail] === [$row->failedAt, $row->head, $row->tail];
    }

    /**
     * @return list<Row>
     * @throws Unanswered
     */
    private function all(): array
    {
        try {
            $jobs = $this->rows === null ? array_reverse($this->provider->all()) : [];
        } catch (Throwable $fault) {
            throw new Unanswered(
                'The failed jobs cannot be read (' . Unanswered::quote($fault) . ').',
                'Check `failed` in config/queue.php.',
            );
        }
        $position = 0;

        return $this->rows ??= array_values(array_map(
            static function (mixed $job) use (&$position): Row {
                // By its second, so that it keeps its place while others come and go.
                $position = max($position + 1, (int) strtotime((string) data_get($job, 'failed_at')) * 10_000);

                return self::row((object) $job, $position);
            },
            $jobs,
        ));
    }

    private static function row(object $job, int $position): Row
    {
        $text = static fn(string $name): string => (string) data_get($job, $name);
        ['head' => $head, 'tail' => $tail] = PayloadEnds::of($text('payload'));

        return new Row(
            $position,
            $text('id'),
            $text('connection'),
            $text('queue'),
            $text('failed_at'),
            $head,
            $tail,
            strlen($text('payload')),
            $text('exception'),
        );
    }
}
