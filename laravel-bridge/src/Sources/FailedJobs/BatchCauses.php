<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;

/** Why a batch's jobs failed. */
final readonly class BatchCauses
{
    private const MAX_CAUSES = 50;

    public function __construct(
        private FailedJobs $jobs,
    ) {}

    /**
     * Of as many of its failed jobs as can be read in time, newest first. What varies in a message is shown as varying.
     *
     * @return list<array{class: string, exception: ?string, message: ?string, group: ?string, jobs: int}> Most first.
     * @throws Unavailable
     */
    public function of(Reports $reports, BatchLine $batch, float $seconds): array
    {
        if ($batch->failed === 0) {
            return [];
        }
        [$causes, $budget] = [[], new Budget($seconds)];
        $filter = Filter::typed(static fn(string $name): ?string => $name === 'batch' ? $batch->id : null);
        foreach ($this->jobs->lots($reports, $filter, PHP_INT_MAX, Detail::Show, new Tally()) as $lot) {
            foreach ($lot as $job) {
                $line = $job->line;
                $key = "{$line->group} {$line->class} {$line->exception} {$line->pattern}";
                $causes[$key] ??= [
                    'class' => $line->class,
                    'exception' => $line->exception,
                    'message' => $line->message,
                    'group' => $line->group,
                    'jobs' => 0,
                ];
                $causes[$key]['jobs']++;
                if ($causes[$key]['message'] !== $line->message) {
                    $causes[$key]['message'] = $line->pattern;
                }
            }
            if ($budget->isSpent()) {
                break;
            }
        }
        usort($causes, static fn(array $a, array $b): int => $b['jobs'] <=> $a['jobs']);

        return array_slice($causes, 0, self::MAX_CAUSES);
    }
}
