<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\CheckResult;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\JudgedQueue;
use QueenMonitor\Native\Answers\Judgement;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Batches\Batches;
use QueenMonitor\Sources\Locks\LockFacts;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;

/** Gathers the facts that only Laravel can find out, and has the extension judge them. */
final readonly class Judge
{
    public function __construct(
        private QueueReport $queues,
        private RuleBook $rules,
        private StateCopies $copies,
        private OfficialThrottle $official,
        private Batches $batches,
        private LockFacts $locks,
        private Coverage $coverage,
    ) {}

    /** It changes nothing, and never throws. */
    public function current(Reports $reports): Judgement
    {
        $state = new SharedState($this->copies);
        try {
            return $state->read($reports->judge(...), $this->observe($reports, $state));
        } catch (Unavailable $fault) {
            return self::unknown($fault, $this->queues->gather($reports));
        }
    }

    /**
     * Also records the incidents, and claims the messages that are owed.
     *
     * @throws Unavailable if the extension cannot be asked
     */
    public function check(Reports $reports, SharedState $state): CheckResult
    {
        $observation = $this->observe($reports, $state);
        $told = $this->official->told($observation['facts']->queues);
        $result = $state->change($reports->check(...), [...$observation, 'told_by_official' => $told]);
        $this->official->take($result->messages);

        return $result;
    }

    /**
     * @return array{facts: QueueFacts, config: array<string, mixed>, open_before: list<string>}
     * @throws Unavailable
     */
    private function observe(Reports $reports, SharedState $state): array
    {
        try {
            // Through the deadline, which then spares every later question the wait for a store that hangs.
            $reports->fleet();
        } catch (Unavailable $fault) {
            $state->storeError = $fault->kind === 'unreachable' ? $fault->getMessage() : null;
        }
        $watched = $state->read($reports->watchedQueues(...));
        /** @var list<array{string, string}> $open */
        $open = $watched->queues;

        $batches = $this->batches->watched($reports);
        // A batch's queue is listed even if it is empty, which is one reason for a batch to stop.
        $ofBatches = array_map(
            static fn(BatchLine $batch): array => [$batch->connection, $batch->queue],
            is_array($batches) ? $batches : [],
        );
        $facts = $this->queues->gather($reports, [...$open, ...$ofBatches]);

        return [
            'facts' => $facts
                ->with($batches, $this->locks->gather($reports, $facts))
                ->seenAs($this->coverage->of($reports, queues: $facts->queues)),
            'config' => $this->rules->forJudge(),
            'open_before' => $watched->open,
        ];
    }

    /** The judge is in the extension, so without it nothing is judged. The queues are still shown. */
    private static function unknown(Unavailable $fault, QueueFacts $facts): Judgement
    {
        $title = 'Queen Monitor cannot read its store';
        $finding = Finding::from([
            'id' => 'extension',
            'kind' => 'store',
            'subject' => 'store',
            'title' => $title,
            'message' => $fault->getMessage(),
            'cure' => 'For what to do: php artisan queen:doctor',
            'severity' => 'critical',
            'link' => ['page' => 'health', 'query' => []],
            'measured' => true,
            'silenced' => false,
            'acknowledged' => false,
        ]);
        $queues = array_map(static fn(QueueFact $queue): JudgedQueue => JudgedQueue::from([
            ...$queue->jsonSerialize(),
            'state' => 'unknown',
            'label' => 'Unknown',
            'level' => 'quiet',
        ]), $facts->queues);

        return new Judgement('unknown', 'error', 'Unknown', "{$title}.", [$finding], $queues, null);
    }
}
