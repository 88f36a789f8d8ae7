<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Running;

use Illuminate\Container\Container;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\DatabaseQueue;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Queue\Jobs\DatabaseJob;
use Illuminate\Queue\Jobs\DatabaseJobRecord;
use Illuminate\Queue\Jobs\Job;
use Illuminate\Queue\Jobs\RedisJob;
use Illuminate\Queue\RedisQueue;
use QueenMonitor\Native\Answers\JobRun;
use QueenMonitor\Native\Answers\RunningJob;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\AttemptListener;
use QueenMonitor\Recording\JobStopped;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Locks\HeldLocks;
use QueenMonitor\Sources\Locks\SearchBudget;
use QueenMonitor\Sources\Queues\QueueDrivers;
use QueenMonitor\Sources\Queues\QueueIdentity;
use QueenMonitor\Sources\Waiting\Shelves;
use QueenMonitor\Sources\Waiting\Sieve;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Sources\Waiting\TableShelf;

/** Does for the job of a killed worker what the worker would have done for a job that fails. */
final readonly class KilledJob
{
    public function __construct(
        private Container $container,
        private Shelves $shelves,
        private QueueDrivers $drivers,
        private QueueIdentity $identity,
        private HeldLocks $locks,
    ) {}

    /** @throws Unavailable */
    public function requireDriver(RunningJob $job): void
    {
        try {
            $this->shelves->of($this->target($job));
        } catch (Unavailable $fault) {
            throw new Unavailable(
                $fault->kind,
                "After a kill this job could not be moved to the failed jobs, and would run again. {$fault->getMessage()}",
            );
        }
    }

    /**
     * @return bool False if that attempt's reservation has lapsed, so that the job is no longer ours.
     * @throws Unavailable
     */
    public function fail(Reports $reports, JobRun $run, RunningJob $running, string $by): bool
    {
        $this->releaseOverlapLocks($run->ownerEnding);
        $job = $this->reserved($reports, $running);
        if ($job === null) {
            return false;
        }
        $place = $run->worker->stack[0] ?? null;
        $exception = new JobStopped(
            "Stopped by {$by}, who had its worker killed" . ($place === null ? '.' : " at {$place}."),
        );
        /** @var FailedJobProviderInterface $failer */
        $failer = $this->container->make('queue.failer');
        // First, so that it is never in neither place.
        $failer->log($job->getConnectionName(), $job->getQueue(), $job->getRawBody(), $exception);
        // The attempt has been counted, as a crash.
        $this->container->make(AttemptListener::class)->noteEnded($job);
        // It has left its queue before its own `failed()` can throw.
        rescue(static fn(): mixed => $job->fail($exception));

        return $job->isDeleted();
    }

    /** @throws Unavailable */
    private function reserved(Reports $reports, RunningJob $running): ?Job
    {
        [$target, $sieve] = [$this->target($running), new Sieve($reports, new JobFilter(job: $running->jobId))];
        [$shelf, $driver] = [$this->shelves->of($target), $this->drivers->of($target->connection)];
        foreach ($shelf->lots(State::Reserved) as $lot) {
            foreach ($sieve->sift($lot, 'match') as $at) {
                $payload = $lot->payloads[$at];
                // Redis has counted the attempt in the payload that it keeps reserved.
                if (
                    $driver instanceof RedisQueue
                    && data_get(json_decode($payload, true), 'attempts') === $running->attempt
                ) {
                    return new RedisJob(
                        $this->container,
                        $driver,
                        $payload,
                        $payload,
                        $target->connection,
                        $target->queue,
                    );
                }
                $own = static fn(Builder $jobs): ?object => $jobs
                    ->where('id', $lot->ids[$at])
                    ->where('attempts', $running->attempt)
                    ->first();
                $row = $shelf instanceof TableShelf ? $shelf->rows(State::Reserved, $own) : null;
                if ($driver instanceof DatabaseQueue && $row !== null) {
                    return new DatabaseJob(
                        $this->container,
                        $driver,
                        new DatabaseJobRecord($row),
                        $target->connection,
                        $target->queue,
                    );
                }
            }
        }

        return null;
    }

    private function releaseOverlapLocks(string $ownerEnding): void
    {
        try {
            [$locks] = $this->locks->all(new SearchBudget(4.0));
        } catch (Unavailable) {
            // A cache that cannot be listed keeps them until they expire.
            return;
        }
        foreach ($locks as $lock) {
            if (!HeldLocks::isUnique($lock) && str_ends_with($lock['owner'], $ownerEnding)) {
                $this->locks->release($lock);
            }
        }
    }

    private function target(RunningJob $job): Target
    {
        return $this->identity->actual(new Target($job->connection, $job->queue));
    }
}
