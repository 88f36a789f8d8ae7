<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use Illuminate\Bus\BatchRepository;
use Illuminate\Contracts\Container\Container;
use QueenMonitor\Actions\FailedJobs\Retrying\JobPayload;
use QueenMonitor\Actions\FailedJobs\Retrying\UniqueLocks;
use QueenMonitor\Native\Answers\WaitingLine;
use QueenMonitor\Sources\Batches\SoughtJobs;
use Throwable;

/** What a job that never runs would leave behind. Settling it twice does no more than once. */
final readonly class Debts
{
    public function __construct(
        private Container $container,
        private UniqueLocks $locks,
    ) {}

    public static function mayHave(WaitingLine $line, string $payload): bool
    {
        $members = $line->batchId === null ? JobPayload::of($payload) : null;

        return $line->batchId !== null || $members !== null && UniqueLocks::mayHold($members);
    }

    /** @throws Throwable */
    public function settle(WaitingLine $line, string $payload, string $by): void
    {
        if ($line->batchId === null) {
            $members = JobPayload::of($payload);
            if ($members !== null) {
                $this->locks->releaseFor($members);
            }

            return;
        }
        // A batch counts each link of a chain as a job, and ends only once all have run or failed.
        $batch = $this->container->make(BatchRepository::class)->find($line->batchId);
        for ($link = 1; $batch !== null && $link <= min($line->batchJobs, $batch->totalJobs); $link++) {
            $id = SoughtJobs::REMOVED . "{$line->jobId}:{$link}";
            if (!in_array($id, $batch->failedJobIds, true)) {
                $batch->recordFailedJob($id, new JobRemoved("Removed from its queue by {$by}."));
            }
        }
    }
}
