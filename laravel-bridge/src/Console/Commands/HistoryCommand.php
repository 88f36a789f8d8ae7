<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\ShowsWaitingJobs;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Answers\HistoryReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Sources\Waiting\Present;
use QueenMonitor\Sources\Waiting\WaitingWords;
use QueenMonitor\Sources\Waiting\Whereabouts;
use QueenMonitor\Wording\Explanation;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\HistoryNotices;
use QueenMonitor\Wording\LocalTime;
use QueenMonitor\Wording\ProfileWords;
use QueenMonitor\Wording\StoryWords;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:history')]
final class HistoryCommand extends ReportCommand
{
    use ShowsWaitingJobs;

    private const SEARCH_SECONDS = 10.0;

    protected $signature = 'queen:history
        {search?* : A uuid, a tag, a class, a request or trace id, or words of a message}
        {--job= : The uuid of a job}
        {--parent= : The uuid of the job that dispatched it}
        {--origin= : A part of the route, command, schedule or job class that dispatched it}
        {--trace= : The id of a request or a trace}
        {--batch= : The id of a batch}
        {--tag= : Any tag, monitored or not}
        {--class= : With or without its namespace}
        {--queue= : With or without its connection, as in redis:mail}
        {--outcome= : processed, skipped, released, retried, failed, timed_out or crashed; or several with commas}
        {--message= : A part of the message}
        {--group= : The id of a failure group}
        {--host= : The host that ran it}
        {--release= : The release that ran it}
        {--since= : Such as 2h, "yesterday 14:00" or 2026-01-31T14:00:00Z}
        {--until= : The same}
        {--slower-than= : Such as 500ms or 2s}
        {--ran-twice : Only attempts that ran beside another of the same job, or succeeded as another did}
        {--limit=50 : Attempts to a page, up to 1,000}
        {--before= : Where the last page ended}
        {--json : Print JSON}';

    protected $description = 'Find any job, whether it waits, runs or has run';

    private ?Present $present = null;

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty(...TypedQuery::TEXTS, ...['since', 'until', 'slower_than']);
        $this->learnSight($reports, null);

        $typed = fn(string $name): ?string => $name === 'search'
            ? implode(' ', (array) $this->argument('search'))
            : $this->typed($name);
        $report = $reports->json(TypedQuery::request($typed));
        $this->present = $this->laravel->make(Whereabouts::class)->of(
            $reports,
            $typed,
            $report['attempts'] !== [],
            self::SEARCH_SECONDS,
        );

        return [...$report, 'now' => $this->present === null ? null : self::plain($this->present)];
    }

    protected function show(array $report): void
    {
        $page = HistoryReport::from($report);
        $this->showPresent();
        $this->line("Attempts that ran {$page->range->words}.");
        $isOnlyPresent = $page->attempts === [] && $this->present?->isEmpty() === false;
        if ($page->takenAs !== null && !$isOnlyPresent) {
            $this->line(
                $page->takenAs === 'message'
                    ? 'No attempt that has ended has a job, class or tag of that name, so messages were searched.'
                    : 'Taken as a ' . strtr($page->takenAs, ['trace' => 'request or trace id']) . '.',
            );
        }
        if ($page->attempts === []) {
            $this->line($isOnlyPresent ? 'None is on record for these.' : HistoryNotices::none($page));
            $this->say(...$this->present?->isEmpty() === true ? WaitingWords::nowhere($this->present) : []);
        }
        foreach ($page->attempts as $attempt) {
            $this->showAttempt($attempt, $this->typed('job') !== null || $page->takenAs === 'job');
        }
        $this->warnOf(...$isOnlyPresent ? [] : $page->notes, ...$this->present->waiting->gaps ?? []);
        $this->warnOf(
            HistoryNotices::bound($page),
            HistoryNotices::boundAhead($page),
            ...HistoryNotices::leftOut($page->coverage),
        );
        if ($page->next !== null) {
            $this->line("For older attempts, add --before={$page->next}");
        }
        $this->say(HistoryNotices::covered($page->coverage));
    }

    private function showPresent(): void
    {
        if ($this->present === null || $this->present->isEmpty()) {
            return;
        }
        $this->line('Jobs that run or wait now.');
        foreach ($this->present->running as $run) {
            $job = $run->worker->job;
            $this->line('<options=bold>running </>  ' . Terminal::text((string) $job?->class));
            $this->sayIndented(
                "job {$job?->jobId}, {$job?->connection}:{$job?->queue}, "
                . WaitingWords::running($run)
                . (($job->tags ?? []) === [] ? '' : ', tagged ' . implode(' ', $job->tags ?? [])),
                $job === null ? null : StoryWords::origin($job->origin),
                ...StoryWords::lines($run->worker->story, $this->typed('job') === null ? 3 : PHP_INT_MAX),
            );
        }
        array_map($this->showWaiting(...), $this->present->waiting->jobs);
        $this->say(
            $this->present->waiting->hasMore ? 'More wait. This lists them all: php artisan queen:waiting' : null,
        );
    }

    /** Lines, since a table of uuids, classes and messages is wider than a terminal. */
    private function showAttempt(AttemptLine $attempt, bool $tellsStory): void
    {
        $colour = match ($attempt->outcome) {
            'failed', 'crashed' => 'red',
            'retried', 'timed_out' => 'yellow',
            default => 'default',
        };
        $outcome = str_pad($attempt->skipped ? 'skipped' : (string) $attempt->outcome, 9);
        $this->line(
            LocalTime::format($attempt->startedAt) . "  <fg={$colour};options=bold>{$outcome}</>  "
                . Terminal::text((string) $attempt->class),
        );
        $facts = [
            "job {$attempt->jobId}",
            "attempt {$attempt->attempt}" . ($attempt->manualRetry ? ' (retried by hand)' : ''),
            "{$attempt->connection}:{$attempt->queue} on {$attempt->host}",
            $attempt->runtimeMs === null ? null : Figures::duration($attempt->runtimeMs),
            ...ProfileWords::used($attempt),
            $attempt->tags === [] ? null : 'tagged ' . implode(' ', $attempt->tags),
        ];
        $query = $attempt->repeatedQuery;
        $this->sayIndented(implode(', ', array_filter($facts)), ...Explanation::lines($attempt));
        $this->sayIndented($query === null ? null : 'ran ' . number_format($query->times) . " times: {$query->shape}");
        $this->sayIndented(StoryWords::origin($attempt->origin), ...$this->output->isVerbose() ? $attempt->frames : []);
        $this->sayIndented(...$tellsStory || $this->output->isVerbose() ? StoryWords::lines($attempt->story) : []);
    }
}
