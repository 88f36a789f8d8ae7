<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\BacklogReport;
use QueenMonitor\Native\Answers\Condition;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Gathered;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Requests\Observation;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Backlog\Glances;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Sight\Coverage;

/** What the judge says of queues, for their own commands and page. It is not told of batches or locks. */
final readonly class QueueStates
{
    /** Each of them is read as the queue itself is. Behind more, the time to drain is unknown. */
    private const MAX_SAMPLED_AHEAD = 4;

    public function __construct(
        private Backlogs $backlogs,
        private Glances $glances,
        private Coverage $coverage,
        private RuleBook $rules,
    ) {}

    /**
     * @return list<Condition> In the order of the queues.
     * @throws Unavailable
     */
    public function conditions(Reports $reports, QueueFacts $facts, ?Sight $sight): array
    {
        $conditions = [];
        foreach ($reports->judge(new KnownState([], $facts->storeError), $this->seen($facts, $sight))->queues as $own) {
            $conditions["{$own->connection}\0{$own->queue}\0{$own->consumerGroup}"] = $own->condition;
        }

        return array_map(
            static fn(QueueFact $own): Condition => $conditions["{$own->connection}\0{$own->queue}\0{$own->consumerGroup}"],
            $facts->queues,
        );
    }

    /**
     * @param ?string $within As typed: the time that `workersNeeded` is for.
     * @return array{QueueFact, BacklogReport}
     * @throws Unavailable
     */
    public function backlog(Reports $reports, string $name, ?string $within): array
    {
        [$named, $seconds] = [$this->backlogs->named($name), Backlogs::targetSeconds($within)];
        [$queue, $facts] = $this->backlogs->amongAll($reports, $named);
        $seen = $this->seen($facts, $this->coverage->of($reports, queues: $facts->queues));
        $ask = fn(QueueFact ...$sampled): BacklogReport => $reports->drain(
            known: new KnownState([], $facts->storeError),
            seen: $seen,
            connection: $queue->connection,
            queue: $queue->queue,
            samples: $this->backlogs->samples(array_values($sampled)),
            withinSeconds: $seconds,
            nowMs: Carbon::now()->getTimestampMs(),
        );
        $report = $ask($queue);
        $isAhead = static fn(QueueFact $own): bool => in_array([$own->connection, $own->queue], $report->behind, true);
        $ahead = array_slice(array_filter($facts->queues, $isAhead), 0, self::MAX_SAMPLED_AHEAD);

        return [$queue, $ahead === [] ? $report : $ask($queue, ...$ahead)];
    }

    private function seen(QueueFacts $facts, ?Sight $sight): Observation
    {
        $gathered = new Gathered(
            queues: $facts->seenAs($sight)->queues,
            maintenance: $facts->maintenance,
            storeError: $facts->storeError,
            sight: $sight,
            glances: $this->glances->at($facts->queues),
        );

        return new Observation($gathered, $this->rules->forJudge(), []);
    }
}
