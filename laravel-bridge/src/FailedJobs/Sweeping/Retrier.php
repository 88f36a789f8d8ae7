<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use QueenMonitor\FailedJobs\FailedJob;
use QueenMonitor\FailedJobs\Sources\Source;
use QueenMonitor\FailedJobs\Sources\SourceOpener;

/** Moves failed jobs back to their queues. Make one for each run or preview. */
final class Retrier
{
    private ?Source $source = null;

    public function __construct(
        private readonly SourceOpener $opener,
        private readonly Pusher $pusher,
    ) {}

    /**
     * @return bool False if someone else took it.
     * @throws Unfit If it stays among the failed.
     */
    public function retry(FailedJob $job): bool
    {
        $source = $this->source ??= $this->opener->open();
        $payload = $job->flaw() === null ? $source->payload($job->row) : throw new Unfit((string) $job->flaw());
        if ($payload === null) {
            return false;
        }
        $this->pusher->check($job->row, $payload);

        return $source->take($job->row, fn() => $this->pusher->push($job->row, $payload));
    }

    /**
     * Why jobs would stay among the failed, as far as that shows without building or pushing them.
     *
     * @param list<FailedJob> $lot
     * @return array<string, string> By the row's id.
     */
    public function obstacles(array $lot): array
    {
        $source = $this->source ??= $this->opener->open();
        $obstacles = [];
        foreach ($lot as $job) {
            try {
                $payload = $job->flaw() === null ? $source->payload($job->row) : throw new Unfit((string) $job->flaw());
                if ($payload !== null) {
                    $this->pusher->check($job->row, $payload);
                }
            } catch (Unfit $unfit) {
                $obstacles[$job->row->id] = $unfit->getMessage();
            }
        }

        return $obstacles;
    }
}
