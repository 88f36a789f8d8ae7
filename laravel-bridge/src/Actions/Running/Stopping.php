<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Running;

use Illuminate\Contracts\Container\Container;
use Illuminate\Support\Str;
use QueenMonitor\Actions\Entry;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Answers\JobRun;
use QueenMonitor\Native\Answers\RunningJob;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Requests\StopOrder;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\JobStopped;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Sources\Waiting\WaitingWords;
use QueenMonitor\Sources\Waiting\Whereabouts;
use QueenMonitor\Text\PlainText;
use QueenMonitor\Text\Shell;
use QueenMonitor\Wording\Figures;

/** Orders one attempt to end, and watches what becomes of it. */
final readonly class Stopping
{
    /** The order's way to another host, the worker's patience, and the way of its report back. */
    private const SECONDS = 22.0;
    private const SECONDS_ON_THIS_HOST = 10.0;

    /** For the attempt to be on record once its worker no longer reports it. */
    private const SECONDS_TO_BE_RECORDED = 3.0;

    public function __construct(
        private Container $container,
        private KilledJob $killed,
        private Whereabouts $whereabouts,
        private Deadline $deadline,
    ) {}

    /**
     * @param ?int $startedUs Of the attempt that a preview showed. Otherwise it is the job's longest.
     * @throws Unavailable If it is not running.
     */
    public function find(Reports $reports, string $typed, ?int $startedUs = null): JobRun
    {
        $id = Str::trim(PlainText::line($typed), " \t\"'");
        if ($id === '' || strpbrk($id, ', ') !== false) {
            throw new Unavailable('invalid', 'Name one job, by its UUID. ' . self::candidates($reports, $id));
        }
        $run = $this->run($reports, $id, $startedUs) ?? throw new Unavailable(
            'invalid',
            'Nothing was changed. ' . $this->whereIs($reports, $id),
        );

        return $run->worker->canStop
            ? $run
            : throw new Unavailable(
                'invalid',
                "Its worker, pid {$run->worker->pid} on {$run->worker->host}, cannot stop a job: it runs an older release, or runs inside a web server.",
            );
    }

    /** @throws Unavailable */
    public function plan(JobRun $run, bool $kills): Plan
    {
        /** @var RunningJob $job */
        $job = $run->worker->job;
        if ($kills) {
            $this->killed->requireDriver($job);
        }
        $place = match (true) {
            $run->worker->call !== null => "It has been {$run->worker->call->inWords}.",
            $run->worker->stack !== [] => "It was last seen at {$run->worker->stack[0]}.",
            default => null,
        };
        $preview = new Preview(
            $kills ? 'Stop this job, and kill its worker if it will not end?' : 'Stop this job?',
            array_values(array_filter([
                "{$job->class} {$job->jobId} has run on {$job->connection}:{$job->queue} "
                    . WaitingWords::running($run)
                    . '.',
                $job->tags === [] ? null : 'It is tagged ' . implode(' ', $job->tags) . '.',
                $place,
                'Its finally blocks run, and it joins the failed jobs. What it has done so far stays done, and an open transaction is rolled back.',
            ])),
            warnings: array_values(array_filter([
                $job->batchId === null
                    ? null
                    : "The batch {$job->batchId} counts it as failed, which cancels it unless it allows failures.",
                $job->isPastRetryAfter
                    ? 'It has run past retry_after, so its queue may have given it to another worker. This stops only this attempt.'
                    : null,
                $kills
                    ? 'A killed worker runs no finally block, and its supervisor must start it again. A program that the job has started goes on.'
                    : null,
            ])),
        );

        return new Plan(
            $kills ? 'kill' : 'stop',
            "{$job->class} {$job->jobId}",
            1,
            $preview,
            fn(Entry $entry): string => $this->stop($run, $job, $kills, $entry),
        );
    }

    /** @throws Unavailable */
    private function stop(JobRun $run, RunningJob $job, bool $kills, Entry $entry): string
    {
        $this->deadline->allow(INF);
        if ($this->run($this->container->make(Reports::class), $job->jobId, $run->startedUs) === null) {
            throw new Unavailable('invalid', 'That attempt has just ended. Nothing was changed.');
        }
        $order = new StopOrder(jobId: $job->jobId, startedUs: $run->startedUs, by: $entry->by, kills: $kills);
        $entry->reports->stopJob(order: $order, isWithdrawn: false);
        $seconds = $run->worker->host === gethostname() ? self::SECONDS_ON_THIS_HOST : self::SECONDS;
        [$hasEnded, $attempt] = $this->watch($run, $job, $seconds, $entry);
        if (!$hasEnded) {
            throw new Unavailable(
                'invalid',
                'It has not ended in '
                . Figures::seconds((int) $seconds)
                . '. '
                . (
                    $kills
                        ? "Its worker may have been killed, but nothing on {$run->worker->host} has said so. The job was left in its queue."
                        : 'It may wait for a program, be inside one long computation, or hang in a finally block, which is left to run. The order stands, so it ends when that does. To kill its worker: php artisan queen:stop '
                        . Shell::word($job->jobId)
                        . ' --kill'
                ),
            );
        }
        rescue(static fn(): mixed => $entry->reports->stopJob(order: $order, isWithdrawn: true), report: false);
        $id = Shell::word($job->jobId);
        $retry =
            'It is among the failed jobs. A query or call that it had sent may still complete. '
            . (
                $job->batchId === null
                    ? "To run it again: php artisan queen:retry {$id}"
                    : 'For what its batch needs now: php artisan queen:batches ' . Shell::word($job->batchId)
            );
        $result = match (true) {
            $attempt !== null && $attempt->exception === JobStopped::class => 'Stopped it'
                . ($attempt->place === null ? '' : " at {$attempt->place}")
                . ". {$retry}",
            $attempt === null => throw new Unavailable(
                'invalid',
                'It no longer runs, but how it ended is not on record. See: php artisan queen:history '
                    . Shell::word($job->jobId),
            ),
            !$kills || $attempt->outcome !== 'crashed' => throw new Unavailable(
                'invalid',
                "It ended by itself before it could be stopped ({$attempt->outcome}).",
            ),
            $this->killed->fail($entry->reports, $run, $job, $entry->by)
                => "Killed its worker, pid {$run->worker->pid} on {$run->worker->host}. {$retry}",
            default => 'Killed its worker. The queue had already handed the job out again, so it was not moved. '
                . $this->whereIs($this->container->make(Reports::class), $job->jobId),
        };
        $entry->countDone();

        return $result;
    }

    /**
     * @return array{bool, ?AttemptLine} Whether it has ended, and how.
     * @throws Unavailable
     */
    private function watch(JobRun $run, RunningJob $job, float $seconds, Entry $entry): array
    {
        for ([$budget, $hasEnded] = [new Budget($seconds), false]; !$budget->isSpent(); usleep(200_000)) {
            $entry->keepCurrent();
            $reports = $this->container->make(Reports::class);
            if (!$hasEnded && $this->run($reports, $job->jobId, $run->startedUs) === null) {
                [$budget, $hasEnded] = [new Budget(self::SECONDS_TO_BE_RECORDED), true];
            }
            foreach ($hasEnded ? $reports->job($job->jobId)->attempts : [] as $attempt) {
                if (
                    $attempt->startedAt === $run->startedAt
                    && $attempt->attempt === $job->attempt
                    && $attempt->outcome !== null
                ) {
                    return [true, $attempt];
                }
            }
        }

        return [$hasEnded, null];
    }

    /** @throws Unavailable */
    private function run(Reports $reports, string $id, ?int $startedUs): ?JobRun
    {
        $running = $reports->runningJobs(filter: new JobFilter(job: $id), queue: null);
        if ($running->isUnknown) {
            throw new Unavailable(
                'unavailable',
                'The store cannot be read, and an order travels through it. For why: php artisan queen:doctor',
            );
        }

        return (
            array_values(array_filter(
                $running->runs,
                static fn(JobRun $run): bool => ($startedUs ?? $run->startedUs) === $run->startedUs,
            ))[0] ?? null
        );
    }

    /** @throws Unavailable */
    private function whereIs(Reports $reports, string $id): string
    {
        $present = $this->whereabouts->of(
            $reports,
            static fn(string $name): ?string => $name === 'job' ? $id : null,
            true,
            2.0,
        );
        [$waiting, $attempts] = [$present?->waiting->jobs[0] ?? null, $reports->job($id)->attempts];
        $last = $attempts[count($attempts) - 1]->outcome ?? null;

        return match (true) {
            ($present->running ?? []) !== []
                => 'The job now runs in another attempt. To stop that one: php artisan queen:stop ' . Shell::word($id),
            $waiting?->state === State::Reserved && in_array($last, ['timed_out', 'crashed'], true)
                => "Its last attempt has ended ({$last}), and its queue hands it out again after retry_after.",
            $waiting !== null && $waiting->state === State::Reserved => 'That job was '
                . WaitingWords::where($waiting)
                . '.',
            $waiting !== null
                => "That job is not running: it is {$waiting->state->value}. To remove it: php artisan queen:waiting --job="
                . Shell::word($id)
                . ' --remove',
            $last !== null => "That job has ended ({$last}).",
            default => 'No worker reports a job with that UUID. ' . self::candidates($reports, $id),
        };
    }

    /**
     * For a class, a tag, a pid or the start of a UUID, the jobs that it may mean. Otherwise the longest.
     *
     * @throws Unavailable
     */
    private static function candidates(Reports $reports, string $typed): string
    {
        $all = $reports->runningJobs(new JobFilter())->runs;
        $isMeant = static fn(JobRun $run): bool => (
            (string) $run->worker->pid === $typed
            || Str::startsWith((string) $run->worker->job?->jobId, strtolower($typed))
        );
        $runs = array_filter($all, $isMeant) ?: (
            $reports->runningJobs(new JobFilter(search: Str::limit($typed, 200)))->runs ?: $all
        );
        $line = static fn(JobRun $run): string => (
            "{$run->worker->job?->jobId} ({$run->worker->job?->class}, " . WaitingWords::running($run) . ')'
        );

        return $runs === []
            ? 'No job is running.'
            : 'Running now: ' . implode('; ', array_map($line, array_slice($runs, 0, 5))) . '.';
    }
}
