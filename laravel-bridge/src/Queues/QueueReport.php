<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Queues\Probes\Prober;
use QueenMonitor\Settings\Settings;
use Throwable;

/**
 * Every queue's figures, measured now.
 *
 * @phpstan-type Row array{
 *     connection: string, queue: string, consumer_group: ?string, pending: ?int, delayed: ?int, running: ?int,
 *     oldest_wait_seconds: ?int, workers: ?int, error: ?string
 * }
 */
final class QueueReport
{
    /** Half of Prometheus's default scrape timeout. */
    public const BUDGET_SECONDS = 5.0;

    public function __construct(
        private readonly Connections $connections,
        private readonly Catalogue $catalogue,
        private readonly Prober $prober,
        private readonly Settings $settings,
        private readonly FaultLog $faults,
    ) {}

    /**
     * One row per queue, and per consumer group on the Queen driver. It never throws: a queue that cannot be
     * measured has an `error`, and `workers` is null where they are unknown.
     *
     * @param array<array-key, mixed>|null $fleet That report, or null if the store could not be read.
     * @param list<array{string, string}> $remembered Connections and queues to measure although the fleet lacks them.
     * @return list<Row>
     */
    public function measure(
        ?array $fleet,
        Reports $reports,
        float $budgetSeconds = self::BUDGET_SECONDS,
        array $remembered = [],
    ): array {
        /** @var list<array{connection: string, queue: string, workers: int}> $lines */
        $lines = $fleet['queues'] ?? [];
        $worked = array_map(static fn(array $names): Target => new Target(...$names), $remembered);
        $workers = [];
        foreach ($lines as $line) {
            $target = new Target($this->connections->source($line['connection']), $line['queue']);
            $worked[] = $target;
            $backlog = $this->connections->backlog($target);
            $workers[$backlog] = ($workers[$backlog] ?? 0) + $line['workers'];
        }
        // Workers that count nothing send no heartbeat.
        $unseen = $fleet !== null && $this->settings->bool('counting') ? 0 : null;

        $budget = new TimeBudget($budgetSeconds);
        $rows = [];
        foreach ($this->targets($worked, $budget) as $target) {
            $figures = $this->prober->measure($target, $reports, $budget);
            $serving = $workers[$this->connections->backlog($target)] ?? 0;
            $rows[] = [
                'connection' => mb_scrub($target->connection, 'UTF-8'),
                'queue' => mb_scrub($target->queue, 'UTF-8'),
                'consumer_group' => $target->consumerGroup,
                'pending' => $figures->pending,
                'delayed' => $figures->delayed,
                'running' => $figures->running,
                'oldest_wait_seconds' => $figures->oldestWaitSeconds,
                'workers' => $serving > 0 ? $serving : $unseen,
                'error' => $figures->error,
            ];
        }
        $order = static fn(array $row): string => "{$row['connection']}\0{$row['queue']}\0{$row['consumer_group']}";
        usort($rows, static fn(array $one, array $other): int => strcmp($order($one), $order($other)));

        return $rows;
    }

    /**
     * Known queues come first, so that the budget runs out on the discovered ones.
     *
     * @param list<Target> $worked
     * @return iterable<Target>
     */
    private function targets(array $worked, TimeBudget $budget): iterable
    {
        try {
            $known = $this->catalogue->known($worked);
            yield from $known;
            yield from $this->catalogue->discovered($known, $budget);
        } catch (Throwable $fault) {
            $this->faults->report($fault);
        }
    }
}
