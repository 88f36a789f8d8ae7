<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Actions\FailedJobs\Retrying\Retrier;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\FailedJobs\Detail;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\FailedJobs\Filter;

/** Selects the failed jobs for a retry or a discard. It changes nothing. */
final readonly class Chooser
{
    /** Of a selection that a form carries. Web servers commonly refuse a request of over 1 MB. */
    private const MAX_FORM_BYTES = 200_000;

    public function __construct(
        private Container $container,
        private FailedJobs $jobs,
        private Claims $claims,
    ) {}

    /**
     * @param 'retry'|'discard' $action
     * @param ?int $upTo The position of the newest failure that may be meant.
     * @param ?Budget $forPage What a page can spend. With it, the choice may be of the oldest matches alone.
     * @throws Unavailable
     */
    public function choose(Reports $reports, string $action, Filter $filter, ?int $upTo, ?Budget $forPage): Choice
    {
        [$upTo, $offsets] = [min($upTo ?? PHP_INT_MAX, $this->jobs->newest()), []];
        // A later row can show that workers write in another time zone, which puts earlier rows in doubt.
        do {
            [$choice, $known] = [new Choice($action, $filter), $offsets];
            $choice->tally->otherOffsets = $known;
            $this->fill($choice, $reports, $upTo, $forPage);
            $offsets = $choice->tally->otherOffsets;
        } while ($filter->range !== null && $offsets !== $known);
        $choice->ends = $this->jobs->shown($reports, array_column($choice->ends, 'row'), $offsets);

        return $choice;
    }

    /** @throws Unavailable */
    private function fill(Choice $choice, Reports $reports, int $upTo, ?Budget $forPage): void
    {
        [$source, $retrier] = [$this->jobs->source(), $this->container->make(Retrier::class)];
        $lots = $this->jobs->lots($reports, $choice->filter, $upTo, Detail::Preview, $choice->tally);
        foreach ($lots as $reached => $lot) {
            $obstacles = $choice->action === 'retry'
                ? $retrier->obstacles($lot)
                : $this->claims->obstacles($reports, $source, $lot);
            foreach ($lot as $job) {
                $choice->tally->jobs++;
                array_key_exists($job->row->id, $obstacles)
                    ? $choice->left->add($job->row->id, $job->line->class, $obstacles[$job->row->id])
                    : self::take($choice, $job, $source->mark($job->row));
            }
            $isFull = $forPage !== null && ($forPage->isSpent() || $choice->selection->bytes() > self::MAX_FORM_BYTES);
            if ($isFull && $reached < $upTo) {
                $choice->tally->isWhole = false;

                return;
            }
        }
    }

    private static function take(Choice $choice, FailedJob $job, int $mark): void
    {
        $choice->selection->add($mark, $job->row->failedAt);
        $choice->breakdown->add($job);
        [$first, , $earliest, $latest] = $choice->ends + [$job, $job, $job, $job];
        $choice->ends = [
            $first,
            $job,
            $job->row->failedAt < $earliest->row->failedAt ? $job : $earliest,
            $job->row->failedAt > $latest->row->failedAt ? $job : $latest,
        ];
    }
}
