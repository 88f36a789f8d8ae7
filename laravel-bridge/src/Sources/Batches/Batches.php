<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\JudgedBatch;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\BatchRow;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Text\PlainText;

/** Laravel's job batches, with how each is moving. */
final readonly class Batches
{
    private const USED_SECONDS = 7 * 86_400;

    private const HUNG_SECONDS = 300;

    public function __construct(
        private BatchRows $rows,
        private Connections $connections,
        private BoundedCache $cache,
        private Deadline $deadline,
    ) {}

    public static function isOpen(BatchLine|JudgedBatch $batch): bool
    {
        return !in_array($batch->state, ['finished', 'cancelled'], true);
    }

    /**
     * For the judge. Many applications have no table for batches, so a failure is a fault only once some were seen.
     *
     * @return array{list<BatchLine>, int}|Fault With how many more are unfinished.
     */
    public function watched(Reports $reports): array|Fault
    {
        $hungBefore = $this->deadline->hungServers();
        try {
            $rows = $this->cache->recall('batches-hang') === true ? [] : $this->rows->unfinished();
            if ($rows !== [] && $this->cache->recall('has-batches') !== true) {
                $this->cache->keep('has-batches', true, self::USED_SECONDS);
            }

            $last = $rows[BatchRows::MAX_WATCHED - 1] ?? null;

            return [$this->describe($reports, $rows), $last === null ? 0 : $this->rows->countUnfinished($last->id)];
        } catch (Unanswered $fault) {
            if ($this->cache->recall('has-batches') === true) {
                return new Fault('batches', "Whether batches are moving is unknown. {$fault->cause}", $fault->cure);
            }
            if ($this->deadline->hungServers() > $hungBefore) {
                $this->cache->keep('batches-hang', true, self::HUNG_SECONDS);
            }
        } catch (Unavailable) {
            // The verdict names a missing extension itself.
            return [[], 0];
        }

        return [[], 0];
    }

    /**
     * @return array{list<BatchLine>, ?string} Newest first, and what to give as `$before` for older ones.
     * @throws Unavailable
     */
    public function page(Reports $reports, int $limit, ?string $before, bool $isUnfinishedOnly): array
    {
        $rows = $isUnfinishedOnly
            ? $this->rows->unfinished($limit + 1, $before)
            : $this->rows->newest($limit + 1, $before);
        $lines = $this->withPace($reports, $rows);

        return [array_slice($lines, 0, $limit), count($lines) > $limit ? $lines[$limit - 1]->id : null];
    }

    /** @throws Unavailable */
    public function find(Reports $reports, string $id): BatchLine
    {
        return $this->withPace($reports, $this->rows->withId(self::clean($id)))[0] ?? throw self::unknown($id);
    }

    /**
     * @return list<string>
     * @throws Unavailable
     */
    public function failedJobIds(string $id): array
    {
        return $this->rows->failedJobIds(self::clean($id)) ?? throw self::unknown($id);
    }

    /**
     * The extension forgets the pace of every batch that it is not shown, so it is always shown the unfinished ones.
     *
     * @param list<BatchRow> $wanted
     * @return list<BatchLine>
     * @throws Unavailable
     */
    private function withPace(Reports $reports, array $wanted): array
    {
        $watched = $wanted === [] ? [] : $this->rows->unfinished();
        $others = array_diff_key(array_column($wanted, null, 'id'), array_column($watched, null, 'id'));
        $lines = array_column($this->describe($reports, $watched, array_values($others)), null, 'id');

        return array_map(static fn(BatchRow $row): BatchLine => $lines[$row->id], $wanted);
    }

    /**
     * @param list<BatchRow> $rows Those that are watched.
     * @param list<BatchRow> $others
     * @return list<BatchLine>
     * @throws Unavailable
     */
    private function describe(Reports $reports, array $rows, array $others = []): array
    {
        if ($rows === [] && $others === []) {
            return [];
        }
        $withQueue = fn(string $name): array => [$name, $this->connections->defaultQueues($name)[0]];

        return $reports->batches(
            rows: $rows,
            others: $others,
            defaultConnection: $this->connections->default(),
            defaultQueues: array_map($withQueue, $this->connections->names()),
        )->batches;
    }

    private static function clean(string $id): string
    {
        return strtolower(Str::trim(PlainText::line($id)));
    }

    private static function unknown(string $id): Unavailable
    {
        return new Unavailable(
            'invalid',
            'There is no batch ' . Str::limit(self::clean($id), 60) . '. It may have been pruned.',
        );
    }
}
