<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\CheckResult;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\JudgedBatches;
use QueenMonitor\Native\Answers\JudgedQueue;
use QueenMonitor\Native\Answers\Judgement;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\BatchFacts;
use QueenMonitor\Native\Requests\Gathered;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Requests\Observation;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Backlog\Glances;
use QueenMonitor\Sources\Batches\Batches;
use QueenMonitor\Sources\Batches\BatchSearch;
use QueenMonitor\Sources\Locks\LockFacts;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Schedule\ScheduledJobs;
use QueenMonitor\Sources\Sight\Coverage;

/** Gathers the facts that only Laravel can find out, and has the extension judge them. */
final readonly class Judge
{
    /** For each step of the search for batches' jobs. */
    private const SEARCH_SECONDS = ['page' => 0.06, 'check' => 0.4, 'asked' => 3.0];

    public function __construct(
        private QueueReport $queues,
        private RuleBook $rules,
        private SharedState $state,
        private OfficialThrottle $official,
        private Batches $batches,
        private BatchSearch $batchSearch,
        private Application $app,
        private LockFacts $locks,
        private Coverage $coverage,
        private Glances $glances,
    ) {}

    /** It changes nothing, and never throws. */
    public function current(Reports $reports): Judgement
    {
        $state = clone $this->state;
        try {
            $seen = $this->observe($reports, $state, isCheck: false);

            return $state->read(static fn(KnownState $known): Judgement => $reports->judge($known, $seen));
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
        $seen = $this->observe($reports, $state, isCheck: true);
        $result = $state->change(static fn(KnownState $known): CheckResult => $reports->check($known, $seen));
        $this->official->take($result->messages);

        return $result;
    }

    /**
     * It changes nothing.
     *
     * @param list<BatchLine> $batches
     * @throws Unavailable if the extension cannot be asked
     */
    public function batches(Reports $reports, array $batches): JudgedBatches
    {
        if ($batches === []) {
            return new JudgedBatches([], []);
        }
        $state = clone $this->state;
        $seen = $this->observe($reports, $state, isCheck: false, only: $batches);

        return $state->read(static fn(KnownState $known): JudgedBatches => $reports->judgeBatches($known, $seen));
    }

    /** For a fault that keeps the judge from being asked. */
    public static function titleOf(Unavailable $fault): string
    {
        return 'Queen Monitor cannot ' . ($fault->kind === 'extension' ? 'use its extension' : 'read its store');
    }

    /**
     * @param ?list<BatchLine> $only Batches to judge in place of all else.
     * @throws Unavailable
     */
    private function observe(Reports $reports, SharedState $state, bool $isCheck, ?array $only = null): Observation
    {
        try {
            // Through the deadline, which then spares every later question the wait for a store that hangs.
            $reports->fleet();
        } catch (Unavailable $fault) {
            $state->storeError = $fault->kind === 'unreachable' ? $fault->getMessage() : null;
        }
        $watched = $state->read($reports->watchedQueues(...));

        $listed = $only === null ? $this->batches->watched($reports) : [$only, 0];
        [$batches, $unwatched] = is_array($listed) ? $listed : [[], 0];
        $sought = $this->batchSearch->begin($reports, $batches, match (true) {
            !$this->app->runningInConsole() => self::SEARCH_SECONDS['page'],
            default => self::SEARCH_SECONDS[$only === null ? 'check' : 'asked'],
        });
        // A batch's queue is listed even if it is empty, which is one reason for a batch to stop.
        $ofBatches = array_map(static fn(BatchLine $batch): array => [
            $batch->connection,
            $batch->queue,
        ], array_values($sought->batches));
        $facts = $this->queues->gather($reports, [...$watched->queues, ...$ofBatches]);
        $batchSearch = new BatchFacts($this->batchSearch->finish($reports, $sought, $facts), $unwatched);
        $locks = $only === null ? $this->locks->gather($reports, $facts) : null;
        $sight = $this->coverage->of($reports, queues: $facts->queues);
        $gathered = new Gathered(
            queues: $facts->seenAs($sight)->queues,
            listings: $facts->listings,
            maintenance: $facts->maintenance,
            configurationErrors: $facts->configurationErrors,
            storeError: $facts->storeError,
            unread: is_array($listed) ? $facts->unread : [...$facts->unread, $listed],
            batches: $batches,
            batchSearch: $batchSearch,
            locks: $locks,
            sight: $sight,
            glances: $this->glances->at($facts->queues),
            schedule: $isCheck ? $this->app->make(ScheduledJobs::class)->all() : null,
        );
        $told = $isCheck ? $this->official->told($facts->queues) : [];

        return new Observation($gathered, $this->rules->forJudge(), $watched->open, $told);
    }

    /** The judge is in the extension, so without it nothing is judged. The queues are still shown. */
    private static function unknown(Unavailable $fault, QueueFacts $facts): Judgement
    {
        $title = self::titleOf($fault);
        $finding = Finding::from([
            'id' => 'extension',
            'kind' => 'store',
            'subject' => 'store',
            'title' => $title,
            'message' => $fault->getMessage(),
            'gist' => $fault->getMessage(),
            'cure' => 'For what to do: php artisan queen:doctor',
            'severity' => 'critical',
            'link' => ['page' => 'health', 'query' => []],
            'measured' => true,
            'silenced' => false,
            'acknowledged' => false,
            'closable' => false,
            'effects' => [],
        ]);
        $unknown = ['state' => 'unknown', 'label' => 'Unknown', 'level' => 'quiet', 'message' => '', 'cure' => ''];
        $queues = array_map(static fn(QueueFact $queue): JudgedQueue => JudgedQueue::from([
            ...$queue->jsonSerialize(),
            ...$unknown,
            'condition' => $unknown,
        ]), $facts->queues);

        return new Judgement('unknown', 'error', 'Unknown', "{$title}.", true, [$finding], $queues, null);
    }
}
