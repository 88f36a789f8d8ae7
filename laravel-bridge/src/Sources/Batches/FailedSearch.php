<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FailedPayload;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Providers\Source;
use QueenMonitor\Sources\FailedJobs\Providers\SourceOpener;
use QueenMonitor\Sources\FailedJobs\Row;

/** Looks for batches' jobs among the failed. */
final class FailedSearch
{
    private const BATCHES_AT_ONCE = 50;

    private const JOBS_AT_ONCE = 500;

    /** `failed_at` is in its worker's time zone, which may be this far from ours. */
    private const ZONE_SECONDS = 26 * 3600;

    private const TOO_MANY = 'Not all of its failed jobs could be looked up in time.';

    private ?Source $source = null;

    public function __construct(
        private readonly SourceOpener $opener,
        private readonly BatchRows $rows,
    ) {}

    /** Those that their batches list as failed. */
    public function listed(Reports $reports, SoughtJobs $sought): void
    {
        $failing = array_filter($sought->batches, static fn(BatchLine $batch): bool => $batch->failed > 0);
        $allowance = new Allowance($sought->seconds / 2);
        foreach (array_chunk(array_column($failing, 'id'), self::BATCHES_AT_ONCE) as $ids) {
            try {
                $listedBy = [];
                foreach ($allowance->isSpent() ? [] : $this->rows->firstFailedJobIds($ids) as $id => $jobIds) {
                    $failed = array_filter(
                        $jobIds,
                        static fn(string $own): bool => !str_starts_with($own, SoughtJobs::REMOVED),
                    );
                    $sought->removed[(string) $id] = count($jobIds) - count($failed);
                    $listedBy += array_fill_keys($failed, (string) $id);
                }
                $counts = $this->lookUp($reports, $sought, $listedBy, $allowance);
                $isCut = static fn(string $id): bool => (
                    (($counts[$id] ?? 0) + ($sought->removed[$id] ?? 0)) < $sought->batches[$id]->failed
                );
                $sought->doubt(array_values(array_filter($ids, $isCut)), self::TOO_MANY);
            } catch (Unavailable $fault) {
                $sought->doubt($ids, $fault->cause);
            }
        }
    }

    /** Laravel does not tell a batch of a failed job that it cannot build, as when its model or its class is gone. */
    public function unlisted(Reports $reports, SoughtJobs $sought): void
    {
        $ids = $sought->missing();
        if ($ids === []) {
            return;
        }
        $createdAt = static fn(string $id): int => (int) strtotime($sought->batches[$id]->createdAt);
        [$since, $allowance] = [min(array_map($createdAt, $ids)) - self::ZONE_SECONDS, new Allowance($sought->seconds)];
        $isLater = static fn(Row $row): bool => (strtotime($row->failedAt) ?: $since) >= $since;
        try {
            // Afresh, since a provider without a table is read only once.
            $source = $this->open();
            foreach ($source === null
                ? []
                : $source->rows(Filter::ofIds([]), $source->newest(), true, false) as $rows) {
                if ($allowance->isSpent()) {
                    $sought->doubt($ids, 'The search of the failed jobs stopped before their end.');

                    return;
                }
                $later = array_values(array_filter($rows, $isLater));
                $allowance->spend(count($rows));
                $sought->add($reports->batchJobs(batchIds: $ids, failed: self::payloads($later, [])), $ids);
                if (count($later) < count($rows)) {
                    return;
                }
            }
        } catch (Unavailable $fault) {
            $sought->doubt($ids, $fault->cause);
        }
    }

    /**
     * @param array<string, string> $listedBy Each job's batch.
     * @return array<string, int> How many were looked up for each batch.
     * @throws Unavailable
     */
    private function lookUp(Reports $reports, SoughtJobs $sought, array $listedBy, Allowance $allowance): array
    {
        $done = [];
        foreach (array_chunk($listedBy, self::JOBS_AT_ONCE, preserve_keys: true) as $some) {
            if ($allowance->isSpent() || $sought->isFull()) {
                break;
            }
            $filter = Filter::ofIds(array_map(strval(...), array_keys($some)));
            $lots = ($this->source ??= $this->open())?->rows($filter, PHP_INT_MAX, true, false) ?? [];
            $rows = array_merge(...iterator_to_array($lots, false));
            $ids = array_values(array_unique($some));
            $sought->add($reports->batchJobs(batchIds: $ids, failed: self::payloads($rows, $some)), $ids);
            foreach (array_diff_key($some, array_column($rows, null, 'id')) as $jobId => $id) {
                $sought->taken[$id][$jobId] = true;
            }
            $allowance->spend(count($some));
            $done += $some;
        }

        return array_count_values($done);
    }

    /**
     * Null if the application keeps no failed jobs.
     *
     * @throws Unavailable
     */
    private function open(): ?Source
    {
        try {
            return $this->opener->open();
        } catch (Unavailable $fault) {
            return $fault->kind === 'invalid' ? null : throw $fault;
        }
    }

    /**
     * @param list<Row> $rows
     * @param array<string, string> $listedBy
     * @return list<FailedPayload>
     */
    private static function payloads(array $rows, array $listedBy): array
    {
        return array_map(
            static fn(Row $row): FailedPayload => new FailedPayload(
                head: $row->head,
                tail: $row->tail,
                id: $row->id,
                listedBy: $listedBy[$row->id] ?? null,
            ),
            $rows,
        );
    }
}
