<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Closure;
use QueenMonitor\Sources\Waiting\WaitingJob;
use QueenMonitor\Sources\Waiting\WaitingWords;
use QueenMonitor\Wording\LocalTime;

/** @phpstan-require-extends ReportCommand */
trait ShowsWaitingJobs
{
    protected function showWaiting(WaitingJob $job): void
    {
        $line = $job->line;
        $this->line('<options=bold>' . str_pad($job->state->value, 8) . '</>  ' . Terminal::text($line->class));
        $this->sayIndented(
            implode(', ', array_filter([
                "job {$line->jobId}",
                "{$job->target->connection}:{$job->target->queue}",
                WaitingWords::where($job),
                $line->dispatchedAt === null ? null : 'dispatched ' . LocalTime::format($line->dispatchedAt),
                $line->tags === [] ? null : 'tagged ' . implode(' ', $line->tags),
                $line->batchId === null ? null : "in the batch {$line->batchId}",
            ])),
            $line->flaw === null ? null : "{$line->flaw} No action takes it.",
        );
    }

    /** @return ?Closure(int): void Shows on a terminal how many jobs a long search has read. 0 clears that. */
    protected function searchProgress(): ?Closure
    {
        $shown = 0;

        return (
            !$this->errors()->isDecorated()
                ? null
                : function (int $read) use (&$shown): void {
                    if ($read === 0 || $read >= ($shown + 20_000)) {
                        $this->errors()->write(
                            "\r\e[K" . ($read === 0 ? '' : 'Searched ' . number_format($read) . ' jobs'),
                        );
                        $shown = $read;
                    }
                }
        );
    }
}
