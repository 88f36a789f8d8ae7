<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\BatchLine;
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

    /**
     * For the judge. Many applications have no table for batches, so a failure is a fault only once some were seen.
     *
     * @return list<BatchLine>|Fault
     */
    public function watched(Reports $reports): array|Fault
    {
        $hungBefore = $this->deadline->hungServers();
        try {
            $rows = $this->cache->recall('batches-hang') === true ? [] : $this->rows->unfinished();
            if ($rows !== [] && $this->cache->recall('has-batches') !== true) {
                $this->cache->keep('has-batches', true, self::USED_SECONDS);
            }

            return $this->describe($reports, $rows);
        } catch (Unanswered $fault) {
            if ($this->cache->recall('has-batches') === true) {
                return new Fault('batches', "Whether batches are moving is unknown. {$fault->cause}", $fault->cure);
            }
            if ($this->deadline->hungServers() > $hungBefore) {
                $this->cache->keep('batches-hang', true, self::HUNG_SECONDS);
            }
        } catch (Unavailable) {
            // The verdict names a missing extension itself.
            return [];
        }

        return [];
    }

    /**
     * @return array{list<BatchLine>, ?string} Newest first, and what to give as `$before` for older ones.
     * @throws Unavailable
     */
    public function page(Reports $reports, int $limit, ?string $before, bool $isUnfinishedOnly): array
    {
        if ($isUnfinishedOnly) {
            return [$this->describe($reports, $this->rows->unfinished()), null];
        }
        $lines = $this->withPace($reports, $this->rows->newest($limit + 1, $before));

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
        $others = $wanted === [] ? [] : $this->rows->unfinished();
        /** @var array<string, BatchRow> $rows */
        $rows = array_column($wanted, null, 'id') + array_column($others, null, 'id');

        return array_slice($this->describe($reports, array_values($rows)), 0, count($wanted));
    }

    /**
     * @param list<BatchRow> $rows
     * @return list<BatchLine>
     * @throws Unavailable
     */
    private function describe(Reports $reports, array $rows): array
    {
        if ($rows === []) {
            return [];
        }
        $withQueue = fn(string $name): array => [$name, $this->connections->defaultQueues($name)[0]];

        return $reports->batches(
            rows: $rows,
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
