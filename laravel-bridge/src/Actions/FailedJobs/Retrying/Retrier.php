<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Queue\Events\JobRetryRequested;
use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\Providers\Source;
use QueenMonitor\Sources\FailedJobs\Providers\SourceOpener;
use QueenMonitor\Sources\FailedJobs\Providers\TableSource;
use QueenMonitor\Sources\FailedJobs\Row;
use stdClass;
use Throwable;

/** Moves failed jobs back to their queues, if they are still owed and would run. Make one for each run or preview. */
final class Retrier
{
    private const DAMAGED = 'Its payload is damaged.';

    private ?Source $source = null;

    public function __construct(
        private readonly SourceOpener $opener,
        private readonly Dispatcher $events,
        private readonly Reports $reports,
        private readonly MissingClasses $classes,
        private readonly HorizonCopies $copies,
        private readonly CancelledBatches $batches,
        private readonly JobBuilder $builder,
        private readonly UniqueLocks $locks,
        private readonly Pusher $pusher,
    ) {}

    /**
     * @return bool False if someone else took it.
     * @throws NotRetryable If it stays among the failed.
     */
    public function retry(FailedJob $job): bool
    {
        $text = $job->flaw() === null
            ? $this->source()->payload($job->row)
            : throw new NotRetryable((string) $job->flaw());
        if ($text === null) {
            return false;
        }
        $this->check($job->row, JobPayload::of($text) ?? throw new NotRetryable(self::DAMAGED));
        try {
            return $this->move($job->row, $text);
        } catch (AlreadyPushed $earlier) {
            return $this->finish($job, $earlier);
        }
    }

    /**
     * Why jobs would stay among the failed, as far as that shows without building or pushing them.
     *
     * @param list<FailedJob> $lot
     * @return array<string, string> By the row's id.
     */
    public function obstacles(array $lot): array
    {
        $obstacles = [];
        foreach ($lot as $job) {
            try {
                $flaw = $job->flaw() ?? $job->line->doneAlready;
                $payload = $flaw === null ? $this->outline($job->row) : throw new NotRetryable($flaw);
                if ($payload !== null) {
                    $this->check($job->row, $payload);
                    $this->locks->foresee($job->row->id, $payload);
                }
            } catch (NotRetryable $unfit) {
                $obstacles[$job->row->id] = $unfit->getMessage();
            }
        }

        return $obstacles;
    }

    /** @throws NotRetryable */
    private function check(Row $row, JobPayload $payload): void
    {
        $this->classes->check($payload);
        $this->pusher->check($row->connection);
        $this->copies->check($row->connection, $payload);
        $this->batches->foresee($payload);
    }

    /** @throws NotRetryable|AlreadyPushed */
    private function move(Row $row, string $text): bool
    {
        // Only a table gives each failure a number of its own, which no later failure of the job can have.
        $isNumbered = $this->source() instanceof TableSource;
        $failure = hash('xxh128', ($isNumbered ? $row->position : '') . "|{$row->id}|{$row->failedAt}");
        $unusedLock = null;
        try {
            $isOurs = $this->source()->take($row, function (?string $handed = null) use (
                $row,
                $text,
                $failure,
                &$unusedLock,
            ): void {
                [$record, $startedAt] = [$row->record($handed ?? $text), time()];
                // Before the job is built, as a listener may switch to the tenant that has its models.
                $this->announce($record);
                $payload = JobPayload::of((string) $record->payload) ?? throw new NotRetryable(self::DAMAGED);
                $job = $this->builder->build($payload);
                $deadline = $this->builder->deadline($job, $payload);
                $this->batches->check($job);
                $unusedLock = $this->locks->take($job);
                $this->pusher->push($record, $deadline, $failure, $startedAt);
                $unusedLock = null;
            });
        } finally {
            // After the rollback, since PostgreSQL runs nothing in a transaction that has failed.
            $this->locks->free($unusedLock);
        }
        if ($isOurs) {
            $this->pusher->settle(isUrgent: !$isNumbered);
        }

        return $isOurs;
    }

    /** @throws NotRetryable */
    private function announce(stdClass $record): void
    {
        try {
            $this->events->dispatch(new JobRetryRequested($record));
        } catch (Throwable $fault) {
            throw NotRetryable::thrownBy('A listener of JobRetryRequested', $fault);
        }
    }

    /**
     * While the old record is there, Laravel cannot write a new failure of the job. So it goes only after a success.
     *
     * @throws NotRetryable
     */
    private function finish(FailedJob $job, AlreadyPushed $earlier): bool
    {
        try {
            $attempts = $this->reports->job(jobId: $job->line->jobId)->attempts;
        } catch (Unavailable) {
            $attempts = [];
        }
        $since = array_filter(
            $attempts,
            static fn(AttemptLine $attempt): bool => (int) strtotime((string) $attempt->retriedAt) >= $earlier->at,
        );
        $outcome = array_pop($since)?->outcome;
        if (!in_array($outcome, ['processed', 'failed'], true)) {
            throw new NotRetryable(
                'A retry that was cut short has already pushed it, and it has not been seen to end. '
                . 'If it is no longer on its queue, queue:retry pushes it again.',
            );
        }
        if ($outcome === 'failed') {
            $this->pusher->settle(isUrgent: true);

            return $this->retry($job);
        }
        $this->source()->take($job->row, static function (): void {});
        $this->pusher->settle(isUrgent: true);

        return false;
    }

    /**
     * Null if the job has just been taken.
     *
     * @throws NotRetryable
     */
    private function outline(Row $row): ?JobPayload
    {
        $outline = JobPayload::ofEnds($row->head, $row->tail);
        $text = $outline === null ? $this->source()->payload($row) : null;

        return $text === null ? $outline : JobPayload::of($text) ?? throw new NotRetryable(self::DAMAGED);
    }

    private function source(): Source
    {
        return $this->source ??= $this->opener->open();
    }
}
