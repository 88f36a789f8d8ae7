<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Sources\FailedJobs\Providers\SourceOpener;

/**
 * Horizon retries a job by pushing a copy with a new id, and leaves the first among the failed. A copy can fail and be
 * copied in turn. Of such a family one member is owed a retry, and only while none has succeeded or is on a queue.
 */
final class HorizonCopies
{
    private const SUCCEEDED = 'Horizon has retried it, and it has since succeeded. It can be discarded.';

    private const QUEUED = 'Horizon has retried it, and it is waiting or running.';

    private const REPLACED = 'Horizon has retried it as a copy, which is to be retried in its place. It can be discarded.';

    /** @var array<string, string> By a copy's id, the job that it was made of. Horizon's own records are not in it. */
    private array $originals = [];

    /** @var array<string, array<string, true>> By a job's id, its copies. */
    private array $copies = [];

    private bool $hasReadHistory = false;

    private bool $hasReadFailedJobs = false;

    /** @var array<string, bool> By connection. */
    private array $isRedis = [];

    public function __construct(
        private readonly HorizonRecords $records,
        private readonly Reports $reports,
        private readonly SourceOpener $opener,
        private readonly Connections $connections,
    ) {}

    /** @throws NotRetryable */
    public function check(string $connection, JobPayload $payload): void
    {
        $id = $payload->text('uuid');
        $this->isRedis[$connection] ??= $this->connections->driver($connection) === 'redis';
        if ($id === null || !$this->isRedis[$connection]) {
            return;
        }
        $hasCopies = $this->records->hasCopies($id);
        $this->readHistory();
        if ($hasCopies === null && ($payload->get('pushedAt') ?? $payload->get('retry_of')) !== null) {
            $this->readFailedJobs();
        }
        $this->link($id, $payload->text('retry_of'));
        if ($hasCopies !== true && ($this->originals[$id] ?? $this->copies[$id] ?? null) === null) {
            return;
        }
        $first = $this->first($id);
        $family = $this->family($first, $this->statusesInHistory($first));
        $others = array_diff_key($family, [$id => true]);
        $reason = match (true) {
            in_array('completed', $others, true) => self::SUCCEEDED,
            array_intersect($others, ['pending', 'reserved']) !== [] => self::QUEUED,
            (string) array_key_last($family) !== $id => self::REPLACED,
            default => null,
        };
        if ($reason !== null) {
            throw new NotRetryable($reason);
        }
    }

    /** @throws NotRetryable */
    private function first(string $id): string
    {
        for ($seen = []; !in_array($id, $seen, true); $id = $this->originals[$id] ?? $id) {
            $seen[] = $id;
            $this->link($id, $this->records->find($id)['retry_of'] ?? null);
        }

        return $id;
    }

    /**
     * Each job comes before its copies, and those by their ids, so that every run takes the same one for the last.
     *
     * @param array<string, string> $inHistory
     * @return array<string, ?string> Each member's status, in Horizon's words.
     * @throws NotRetryable
     */
    private function family(string $first, array $inHistory): array
    {
        [$family, $listed, $unread] = [[], [], [$first]];
        while (($id = array_pop($unread)) !== null) {
            $record = $this->records->find($id);
            $listed += $record['copies'] ?? [];
            $statuses = array_filter([$record['status'] ?? null, $inHistory[$id] ?? null, $listed[$id] ?? null]);
            $family[$id] = in_array('completed', $statuses, true) ? 'completed' : array_shift($statuses);
            $copies = array_keys(array_diff_key(($record['copies'] ?? []) + ($this->copies[$id] ?? []), $family));
            rsort($copies, SORT_STRING);
            array_push($unread, ...array_map(strval(...), $copies));
        }

        return $family;
    }

    /** @return array<string, string> By job, after its latest attempt. */
    private function statusesInHistory(string $id): array
    {
        $statuses = [];
        try {
            foreach ($this->reports->job(jobId: $id)->attempts as $attempt) {
                $statuses[$attempt->jobId] = match ($attempt->outcome) {
                    'processed' => 'completed',
                    'failed' => 'failed',
                    default => 'pending',
                };
            }
        } catch (Unavailable) {
            return [];
        }

        return $statuses;
    }

    /** The history remembers for longer than Horizon. It may be off, and a retry must work while it is down. */
    private function readHistory(): void
    {
        if ($this->hasReadHistory) {
            return;
        }
        $this->hasReadHistory = true;
        try {
            foreach ($this->reports->copies()->copies as $copy) {
                $this->link($copy->jobId, $copy->retryOf);
            }
        } catch (Unavailable) {
            return;
        }
    }

    /** This goes through every failed job, so it is done only for a job that Horizon has forgotten. */
    private function readFailedJobs(): void
    {
        foreach ($this->hasReadFailedJobs ? [] : $this->opener->payloadsWith('"retry_of":') as $text) {
            $copy = JobPayload::of($text);
            $this->link($copy?->text('uuid'), $copy?->text('retry_of'));
        }
        $this->hasReadFailedJobs = true;
    }

    private function link(?string $copy, ?string $original): void
    {
        if ($copy !== null && $original !== null) {
            $this->originals[$copy] = $original;
            $this->copies[$original][$copy] = true;
        }
    }
}
