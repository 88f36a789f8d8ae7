<?php

declare(strict_types=1);

namespace QueenMonitor\Locks;

use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Answers\LockLine;
use QueenMonitor\Answers\LockReport;
use QueenMonitor\Answers\QueueName;
use QueenMonitor\Backlog\Backlogs;
use QueenMonitor\Backlog\Sample;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Queues\Facts\QueueFact;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Queues\Target;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use RuntimeException;

/** Finds the locks that no job holds any more, and releases one. */
final readonly class Locks
{
    /** For the search of a Redis cache, by the judge and by a person. */
    private const JUDGE_SECONDS = 0.3;

    private const SECONDS = 4.0;

    private const MAX_QUEUES = 20;

    public function __construct(
        private HeldLocks $held,
        private Backlogs $backlogs,
        private QueueReport $queues,
        private Settings $settings,
    ) {}

    /**
     * For the judge, which looks only in a week in which a job was killed. It names a cache that is down itself.
     *
     * @return list<LockLine>
     */
    public function afterKills(Reports $reports): array
    {
        try {
            $isWorthIt = $this->held->mayBeFound() && $reports->killedClasses()->classes !== [];

            return $isWorthIt ? $this->survey($reports, self::JUDGE_SECONDS)->report->locks : [];
        } catch (Unavailable|Unanswered) {
            return [];
        }
    }

    /** @throws Unavailable */
    public function survey(Reports $reports, float $seconds = self::SECONDS): LockSurvey
    {
        if (!$this->settings->bool('counting')) {
            throw new Unavailable('invalid', 'Counting is off, so which jobs are running is unknown.');
        }
        try {
            [$held, $isWhole] = $this->held->all(new Budget($seconds));
        } catch (Unanswered $fault) {
            throw $fault->isForbidden ? new Unavailable('invalid', $fault->withCure()) : $fault->asUnavailable();
        }
        if ($held === []) {
            return new LockSurvey(new LockReport([], null, 0), [], $isWhole);
        }
        $hashes = array_map(static fn(string $class): array => [
            hash('xxh128', $class),
            $class,
        ], $reports->killedClasses()->classes);
        $request = ['held' => $held, 'hashes' => $hashes];
        $report = $reports->locks($request);
        if ($report->lookInto !== null) {
            $report = $reports->locks([...$request, 'queued' => $this->queued($reports, $report->lookInto)]);
        }

        return new LockSurvey($report, $held, $isWhole);
    }

    /** @throws Unavailable */
    public function release(Reports $reports, string $id): Plan
    {
        // A job that moves between two parts of its queue can be missed by one look, but hardly by two.
        $this->survey($reports)->leftLock($id);
        $survey = $this->survey($reports);
        $lock = $survey->leftLock($id);
        ['key' => $key, 'owner' => $owner] = $survey->held[$lock->row];
        // Its name may hold an argument, which is never stored.
        $subject = ($lock->isUnique ? 'a unique' : 'an overlap') . ' lock of ' . ($lock->class ?? 'an unknown class');

        return Plan::ofOneStep(
            'release_lock',
            $subject,
            new Preview('Release the lock ' . trim("{$lock->class} {$lock->name}") . '?'),
            fn(): bool => (
                $this->held->release($key, $owner)
                ?: throw new RuntimeException('It is no longer held by the same job.')
            ),
            "Released {$subject}.",
        );
    }

    /**
     * @param list<QueueName> $names Empty for every queue.
     * @return array{jobs: list<array<string, mixed>>, incomplete_because: ?string}
     */
    private function queued(Reports $reports, array $names): array
    {
        $jobs = [];
        try {
            $queues = $names === []
                ? array_filter(
                    $this->queues->gather($reports)->queues,
                    static fn(QueueFact $queue): bool => (
                        [$queue->pending, $queue->delayed, $queue->running] !== [0, 0, 0]
                    ),
                )
                : array_map(
                    fn(QueueName $name): QueueFact => $this->backlogs->measure(
                        $reports,
                        new Target($name->connection, $name->queue),
                    )[0],
                    array_slice($names, 0, self::MAX_QUEUES + 1),
                );
            foreach (array_values($queues) as $at => $queue) {
                $isSmall =
                    $at < self::MAX_QUEUES
                    && $queue->pending !== null
                    && ($queue->pending + (int) $queue->delayed + (int) $queue->running) <= Sample::WHOLE;
                $sample = $isSmall ? $this->backlogs->sample($queue) : null;
                array_push($jobs, ...$sample->jobs ?? []);
                if ($sample?->isWhole !== true) {
                    return ['jobs' => $jobs, 'incomplete_because' => "{$queue->name()} cannot be read whole."];
                }
            }
        } catch (Unavailable $fault) {
            return ['jobs' => $jobs, 'incomplete_because' => $fault->getMessage()];
        }

        return ['jobs' => $jobs, 'incomplete_because' => null];
    }
}
