<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Batches;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\QueuePage;
use QueenMonitor\Native\Requests\SoughtBatch;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\Pages\QueuePages;

/**
 * Finds the jobs of unfinished batches, for all of them in one pass.
 *
 * A retry moves a job from the failed to a queue, and a failure moves it back, so the failed are read before and after
 * the queues. A job that ends changes its batch's counts, which are read last.
 */
final readonly class BatchSearch
{
    public function __construct(
        private FailedSearch $failed,
        private QueuePages $pages,
        private BatchRows $rows,
    ) {}

    /**
     * Call it before the queues are measured, since one that is empty then is not searched.
     *
     * @param list<BatchLine> $batches
     * @param float $seconds For each step.
     */
    public function begin(Reports $reports, array $batches, float $seconds): SoughtJobs
    {
        $sought = new SoughtJobs(array_column(array_filter($batches, Batches::isOpen(...)), null, 'id'), $seconds);
        $this->failed->listed($reports, $sought);

        return $sought;
    }

    /** @return list<SoughtBatch> */
    public function finish(Reports $reports, SoughtJobs $sought, QueueFacts $facts): array
    {
        [$byName, $own] = [[], []];
        foreach ($sought->batches === [] ? [] : $facts->queues as $queue) {
            foreach ([[$queue->connection, $queue->queue], ...$queue->workedAs] as [$connection, $name]) {
                $byName["{$connection}:{$name}"] ??= $queue;
            }
        }
        foreach ($sought->batches as $batch) {
            $queue = $byName["{$batch->connection}:{$batch->queue}"] ?? null;
            $mayRest =
                $batch->isResting
                || ($queue->held ?? 0) > 0
                || ($sought->taken[$batch->id] ?? []) !== []
                || !self::isWorked($queue, $facts);
            if ($mayRest && $sought->lacksJobs($batch->id)) {
                $sought->searched[$batch->id] = true;
                $own += $queue === null ? [] : [$queue->name() => $queue];
                $sought->doubt($queue === null ? [$batch->id] : [], 'Its queue could not be measured.');
            }
        }
        if ($sought->searched === []) {
            return $sought->forJudge();
        }

        $others = array_filter(
            [...$facts->queues, ...$facts->parked],
            static fn(QueueFact $queue): bool => !self::isEmpty($queue),
        );
        $this->searchQueues($reports, $sought, [...self::shortFirst($own), ...self::shortFirst($others)]);
        foreach ($facts->listings as $listing) {
            $isWhole = $listing->state === 'complete';
            $sought->doubt(
                $isWhole ? [] : $sought->incomplete(),
                "Not all queues of {$listing->connection} are known.",
            );
        }
        $this->failed->unlisted($reports, $sought);
        // One that its batch does not list may have been retried between the two searches.
        $this->searchQueues($reports, $sought, $sought->missing() === [] ? [] : self::shortFirst($own));
        $this->noteMoves($sought);

        return $sought->forJudge();
    }

    /** @param list<QueueFact> $queues */
    private function searchQueues(Reports $reports, SoughtJobs $sought, array $queues): void
    {
        [$allowance, $done] = [new Allowance($sought->seconds), []];
        foreach ($queues as $queue) {
            $ids = $sought->incomplete();
            if ($ids === []) {
                return;
            }
            if ($done[$queue->name()] ?? false) {
                continue;
            }
            if ($allowance->isSpent() || $sought->isFull()) {
                $sought->doubt($ids, "The search stopped before {$queue->name()}.");

                return;
            }
            $done[$queue->name()] = true;
            $unread = $queue->error ?? $this->searchQueue($reports, $sought, $queue, $allowance);
            $sought->doubt($unread === null ? [] : $ids, "They may be in {$queue->name()}. {$unread}");
        }
    }

    /** @return ?string Why a job in it may have been missed. */
    private function searchQueue(Reports $reports, SoughtJobs $sought, QueueFact $queue, Allowance $allowance): ?string
    {
        [$target, $read] = [new Target($queue->connection, $queue->queue), 0];
        $allowance->spend(0);
        try {
            $pages = $this->pages->of($target);
            foreach ($pages as $jobs) {
                if ($read > 0 && ($allowance->isSpent() || $sought->isFull())) {
                    return 'The search of it stopped after ' . number_format($read) . ' jobs.';
                }
                $ids = $sought->incomplete();
                $page = new QueuePage($queue->connection, $queue->queue, $this->pages->retryAfter($target), $jobs);
                $sought->add($reports->batchJobs(batchIds: $ids, page: $page), $ids);
                $allowance->spend(count($jobs));
                $read += count($jobs);
                if ($sought->incomplete() === []) {
                    return null;
                }
            }

            return $pages->getReturn();
        } catch (Unavailable $fault) {
            return $fault->cause;
        }
    }

    private function noteMoves(SoughtJobs $sought): void
    {
        $ids = array_map(strval(...), array_keys($sought->searched));
        try {
            $rows = array_column($this->rows->withIds($ids), null, 'id');
        } catch (Unavailable $fault) {
            $sought->doubt($ids, $fault->cause);

            return;
        }
        foreach ($ids as $id) {
            [$was, $is] = [$sought->batches[$id], $rows[$id] ?? null];
            $counts = $is === null ? [] : [$is->total, min($is->pending, $is->total), min($is->failed, $is->pending)];
            if ($counts !== [$was->total, $was->pending + $was->failed, $was->failed]) {
                $sought->moved[$id] = true;
            }
        }
    }

    private static function isWorked(?QueueFact $queue, QueueFacts $facts): bool
    {
        return (
            $queue !== null
            && !self::isEmpty($queue)
            && $queue->workers !== 0
            && $queue->paused !== true
            && $facts->maintenance !== true
        );
    }

    private static function isEmpty(QueueFact $queue): bool
    {
        return [$queue->pending, $queue->delayed, $queue->running] === [0, 0, 0];
    }

    /**
     * So that one long queue leaves the others time.
     *
     * @param array<QueueFact> $queues
     * @return list<QueueFact>
     */
    private static function shortFirst(array $queues): array
    {
        usort($queues, static fn(QueueFact $a, QueueFact $b): int => (int) $a->pending <=> (int) $b->pending);

        return $queues;
    }
}
