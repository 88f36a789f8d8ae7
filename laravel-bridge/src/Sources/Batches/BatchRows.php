<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use Closure;
use Illuminate\Bus\Batch;
use Illuminate\Bus\BatchRepository;
use Illuminate\Bus\DatabaseBatchRepository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;
use Illuminate\Support\Arr;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Requests\BatchRow;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\PayloadEnds;
use QueenMonitor\Servers\Unanswered;
use ReflectionProperty;
use stdClass;
use Throwable;

/**
 * Laravel's batches as the extension takes them. Its table is read directly: the repository cannot pick out the
 * unfinished ones, and would build every batch's callbacks.
 */
final readonly class BatchRows
{
    public const MAX_WATCHED = 300;

    /** An unfinished batch is watched for this long. */
    private const WATCHED_SECONDS = 7 * 86_400;

    private const MAX_ID_LIST_CHARACTERS = 200_000;

    private const MAX_OPTIONS_CHARACTERS = 100_000;

    public function __construct(
        private Container $container,
        private BoundedDatabase $databases,
    ) {}

    /**
     * @return list<BatchRow> Newest first.
     * @throws Unanswered
     */
    public function unfinished(int $limit = self::MAX_WATCHED, ?string $before = null): array
    {
        return $this->read(
            static fn(Builder $table): Builder => self::older(self::open($table), $before)->limit($limit),
            static fn(BatchRepository $batches): array => array_slice(
                array_filter(
                    $batches->get(max($limit, self::MAX_WATCHED), $before),
                    static fn(Batch $batch): bool => !$batch->finished(),
                ),
                0,
                $limit,
            ),
        );
    }

    /**
     * The unfinished ones that are older than this one. Only a table can count them.
     *
     * @throws Unanswered
     */
    public function countUnfinished(string $before): int
    {
        return $this->ask(
            static fn(Builder $table): int => self::older(self::open($table), $before)->count(),
            static fn(): int => 0,
        );
    }

    /**
     * @return list<BatchRow>
     * @throws Unanswered
     */
    public function newest(int $limit, ?string $before): array
    {
        return $this->read(
            static fn(Builder $table): Builder => self::older($table, $before)->limit($limit),
            static fn(BatchRepository $batches): array => $batches->get($limit, $before),
        );
    }

    /**
     * @return list<BatchRow> One or none.
     * @throws Unanswered
     */
    public function withId(string $id): array
    {
        return $this->withIds([$id]);
    }

    /**
     * @param list<string> $ids
     * @return list<BatchRow>
     * @throws Unanswered
     */
    public function withIds(array $ids): array
    {
        return $this->read(
            static fn(Builder $table): Builder => $table->whereIn('id', $ids),
            static fn(BatchRepository $batches): array => array_filter(array_map($batches->find(...), $ids)),
        );
    }

    /**
     * @param list<string> $ids
     * @return array<array-key, list<string>> By batch: about its first 5,000.
     * @throws Unanswered
     */
    public function firstFailedJobIds(array $ids): array
    {
        $ofTable = static fn(Builder $table): array => $table
            ->whereIn('id', $ids)
            ->select('id')
            ->selectRaw(self::cut($table, 'failed_job_ids', self::MAX_ID_LIST_CHARACTERS) . ' as listed')
            ->pluck('listed', 'id')
            ->map(static fn(mixed $list): array => array_values(Str::matchAll('/"([^",]+)"/', (string) $list)->all()))
            ->all();

        /** @var array<array-key, list<string>> */
        return $this->ask($ofTable, static fn(BatchRepository $batches): array => array_combine($ids, array_map(
            static fn(string $id): array => $batches->find($id)->failedJobIds ?? [],
            $ids,
        )));
    }

    /**
     * @return list<string>|null Null if there is no such batch.
     * @throws Unanswered
     */
    public function failedJobIds(string $id): ?array
    {
        $ids = $this->ask(
            static fn(Builder $table): mixed => json_decode(
                (string) $table->where('id', $id)->value('failed_job_ids'),
                true,
            ),
            static fn(BatchRepository $batches): mixed => $batches->find($id)?->failedJobIds,
        );

        return is_array($ids) ? array_values(array_filter($ids, is_string(...))) : null;
    }

    /**
     * @param Closure(Builder): Builder $narrow
     * @param Closure(BatchRepository): array<Batch> $otherwise
     * @return list<BatchRow>
     */
    private function read(Closure $narrow, Closure $otherwise): array
    {
        return array_values($this->ask(
            static fn(Builder $table): array => array_map(
                self::ofRow(...),
                self::select($narrow($table))->orderByDesc('id')->get()->all(),
            ),
            static fn(BatchRepository $batches): array => array_map(self::ofBatch(...), $otherwise($batches)),
        ));
    }

    /**
     * @template T
     * @param Closure(Builder): T $ofTable
     * @param Closure(BatchRepository): T $otherwise
     * @return T
     * @throws Unanswered
     */
    private function ask(Closure $ofTable, Closure $otherwise): mixed
    {
        try {
            $batches = $this->container->make(BatchRepository::class);
            if (!$batches instanceof DatabaseBatchRepository) {
                return $otherwise($batches);
            }
            $table = (string) (new ReflectionProperty(DatabaseBatchRepository::class, 'table'))->getValue($batches);
        } catch (Throwable $fault) {
            throw new Unanswered(
                'The batches cannot be read (' . Unanswered::quote($fault) . ').',
                'Check `batching` in config/queue.php.',
            );
        }

        // A replica may not know yet that a job has ended.
        $query = static fn(Connection $database): mixed => $ofTable($database->table($table)->useWritePdo());

        return $this->databases->use($batches->getConnection()->getName(), $query);
    }

    /** The column `failed_jobs` does not fall when a retried job succeeds, so the ids are counted, by their quotes. */
    private static function select(Builder $query): Builder
    {
        $length = PayloadEnds::driver($query) === 'sqlsrv' ? 'len' : 'length';

        return $query
            ->select(['id', 'name', 'total_jobs', 'pending_jobs', 'created_at', 'cancelled_at', 'finished_at'])
            ->selectRaw("{$length}(failed_job_ids) - {$length}(replace(failed_job_ids, '\"', '')) as quotes")
            ->selectRaw(self::cut($query, 'options', self::MAX_OPTIONS_CHARACTERS) . ' as settings');
    }

    /** @return literal-string */
    private static function cut(Builder $query, string $column, int $characters): string
    {
        /** @var literal-string It is given constants alone. */
        return (PayloadEnds::driver($query) === 'sqlsrv' ? 'substring' : 'substr') . "({$column}, 1, {$characters})";
    }

    private static function open(Builder $table): Builder
    {
        return $table
            ->whereNull('finished_at')
            ->where('pending_jobs', '>', 0)
            ->where('created_at', '>', Carbon::now()->getTimestamp() - self::WATCHED_SECONDS);
    }

    private static function older(Builder $table, ?string $before): Builder
    {
        return $before === null ? $table : $table->where('id', '<', $before);
    }

    private static function ofRow(stdClass $row): BatchRow
    {
        $time = static fn(mixed $at): ?int => $at === null ? null : max(0, (int) $at);

        return new BatchRow(
            id: (string) $row->id,
            name: (string) $row->name,
            total: max(0, (int) $row->total_jobs),
            // A job that ran twice takes it below zero.
            pending: max(0, (int) $row->pending_jobs),
            failed: intdiv((int) $row->quotes, 2),
            options: self::asBase64((string) $row->settings),
            createdAt: (int) $time($row->created_at),
            cancelledAt: $time($row->cancelled_at),
            finishedAt: $time($row->finished_at),
        );
    }

    private static function ofBatch(Batch $batch): BatchRow
    {
        return new BatchRow(
            id: $batch->id,
            name: $batch->name,
            total: max(0, $batch->totalJobs),
            pending: max(0, $batch->pendingJobs),
            failed: count($batch->failedJobIds),
            options: base64_encode(serialize(Arr::only($batch->options, ['connection', 'queue', 'allowFailures']))),
            createdAt: $batch->createdAt->getTimestamp(),
            cancelledAt: $batch->cancelledAt?->getTimestamp(),
            finishedAt: $batch->finishedAt?->getTimestamp(),
        );
    }

    /** Serialised text need not be UTF-8. On PostgreSQL, Laravel has encoded it already. */
    private static function asBase64(string $options): string
    {
        return str_contains($options, ':') ? base64_encode($options) : $options;
    }
}
