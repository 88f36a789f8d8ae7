<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use QueenMonitor\Native\Answers\JobRun;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\Locks\Locks;
use QueenMonitor\Sources\Locks\SearchBudget;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** The present's part of the one search: the history has only the attempts that have ended. */
final readonly class Whereabouts
{
    private const MAX_JOBS = 20;

    /** No job that has yet to end can match one of these. */
    private const OF_THE_PAST = [
        'parent',
        'outcome',
        'message',
        'host',
        'release',
        'group',
        'like',
        'before',
        'until',
        'slower_than',
        'ran_twice',
    ];

    public function __construct(
        private Scope $scope,
        private WaitingJobs $waiting,
        private Locks $locks,
    ) {}

    /**
     * It never throws: the gaps say what could not be read.
     *
     * @param Closure(string): ?string $typed The history's filters.
     * @return ?Present Null for a search that names no job, or is of the past.
     */
    public function of(Reports $reports, Closure $typed, bool $hasAttempts, float $seconds): ?Present
    {
        $filter = Sought::typed(static fn(string $name): ?string => $name === 'state'
            ? null
            : $typed($name), isSearch: true);
        $isOfThePast =
            array_filter(array_map($typed, self::OF_THE_PAST), filled(...)) !== [] || $typed('as') === 'message';
        if ($isOfThePast || !$filter->isNarrowed()) {
            return null;
        }
        [$runs, $found] = [[], new Found()];
        try {
            [$queues, $gaps] = $this->scope->of($reports, null);
            $names = array_map(static fn(QueueFact $queue): array => [$queue->connection, $queue->queue], $queues);
            $running = $reports->runningJobs(filter: $filter->filter, queue: $typed('queue'), queues: $names);
            $runs = $running->runs;
            $queues = array_values(array_intersect_key($queues, array_flip($running->queues)));
            $found = $this->waiting->find(
                $reports,
                $queues,
                new Sought($filter->filter, State::cases()),
                self::MAX_JOBS + count($runs),
                0,
                new Budget($seconds),
            );
            array_push(
                $found->gaps,
                ...$gaps,
                ...$running->isUnknown ? ['Which jobs run is unknown, since the store cannot be read.'] : [],
            );
        } catch (Unavailable $fault) {
            $found->gaps[] = "The jobs that wait or run were not searched. {$fault->getMessage()}";
        }
        $runningIds = array_map(static fn(JobRun $run): string => (string) $run->worker->job?->jobId, $runs);
        $found->jobs = array_values(array_filter(
            $found->jobs,
            static fn(WaitingJob $job): bool => (
                $job->state !== State::Reserved
                || !in_array($job->line->jobId, $runningIds, true)
            ),
        ));
        $isNowhere = !$hasAttempts && $runs === [] && $found->jobs === [];

        return new Present($runs, $found, $isNowhere ? $this->swallowing($reports, $filter->filter) : []);
    }

    /** @return list<LockLine> Those of the class that was typed, and whose unique id ends as the tag does. */
    private function swallowing(Reports $reports, JobFilter $filter): array
    {
        if (($filter->job ?? $filter->batch ?? $filter->origin ?? $filter->trace) !== null) {
            return [];
        }
        $key = static fn(string $text): string => strtolower((string) preg_replace('/^.*[^[:alnum:]]/su', '', $text));
        $isOf = static fn(LockLine $lock, string $class): bool => $key((string) $lock->class) === $key($class);
        $isFor = static fn(LockLine $lock, string $tag): bool => $key($tag) !== '' && $key($lock->name) === $key($tag);
        try {
            $locks = $this->locks->survey($reports, new SearchBudget(0.5))->report->locks;
        } catch (Unavailable) {
            return [];
        }

        return array_slice(
            array_values(array_filter(
                $locks,
                static fn(LockLine $lock): bool => (
                    $lock->isUnique
                    && ($filter->class === null || $isOf($lock, $filter->class))
                    && ($filter->tag === null || $isFor($lock, $filter->tag))
                    && ($filter->search === null || $isOf($lock, $filter->search) || $isFor($lock, $filter->search))
                ),
            )),
            0,
            5,
        );
    }
}
