<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Native\Answers\ClassStates;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Gathered;
use QueenMonitor\Native\Requests\KnownState;
use QueenMonitor\Native\Requests\Observation;
use QueenMonitor\Native\Requests\ShownClasses;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Locks\LockFacts;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;

/** Has the judge give the state of each class. Of the queues, which may be many, it measures only those that matter. */
final readonly class ClassJudge
{
    public function __construct(
        private QueueReport $queues,
        private RuleBook $rules,
        private SharedState $state,
        private LockFacts $locks,
        private Coverage $coverage,
    ) {}

    /** @throws Unavailable */
    public function ofReport(Reports $reports, JobsReport $report, ?string $queue): ClassStates
    {
        return $this->of(
            $reports,
            new ShownClasses(
                classes: array_column($report->classes, 'class'),
                queue: $queue,
                knownQueues: $report->queues,
                isGrouped: $report->countedUnder !== null,
            ),
        );
    }

    /** @throws Unavailable */
    public function of(Reports $reports, ShownClasses $shown): ClassStates
    {
        $state = clone $this->state;
        $open = $state->read($reports->watchedQueues(...))->open;
        $facts = new Gathered([], locks: $this->locks->gather($reports, null), sight: $this->coverage->of($reports));
        $ask =
            fn(Gathered $facts): ClassStates => $state->read(fn(KnownState $known): ClassStates => $reports->classStates(
                $known,
                new Observation($facts, $this->rules->forJudge(), $open),
                $shown,
            ));
        [$states, $queues] = [$ask($facts), []];
        foreach ($states->unmeasured as [$connection, $queue]) {
            array_push($queues, ...$this->queues->gatherOne($reports, new Target($connection, $queue))->queues);
        }

        return $queues === [] ? $states : $ask(new Gathered($queues, locks: $facts->locks, sight: $facts->sight));
    }
}
