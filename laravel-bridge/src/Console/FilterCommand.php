<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\Queues\ManagedQueues;

/** A command that takes a filter of failed jobs. */
abstract class FilterCommand extends ReportCommand
{
    protected const FILTER = '
        {id?* : UUIDs, as queue:failed shows them}
        {--class= : With or without its namespace}
        {--message= : A part of the message or of the class of its exception}
        {--queue= : With or without its connection, as in redis:mail; * matches any text}
        {--since= : Such as 2h, "yesterday 14:00" or 2026-01-31T14:00:00Z}
        {--until= : The same}
        {--group= : The id of a failure group}
        {--batch= : The id of a batch}
        {--json : Print JSON}';

    /** Kept from the report, since "2h" means another time a moment later. */
    private ?Filter $filter = null;

    /** @throws Unavailable */
    protected function filter(): Filter
    {
        $filter = Filter::typed($this->typed(...), (array) $this->argument('id'));
        $this->filter = $filter;
        // An empty option is often an unset shell variable, and ignoring it would match too many jobs.
        foreach (array_diff(Filter::FIELDS, array_keys($filter->fields)) as $name) {
            if ($this->input->hasParameterOption("--{$name}")) {
                throw new Unavailable('invalid', "--{$name} is empty. Give it a value, or leave it out.");
            }
        }

        return $filter->ids === [] && (array) $this->argument('id') !== []
            ? throw new Unavailable('invalid', 'The id is empty. Give one, or leave it out.')
            : $filter;
    }

    protected function omissions(): array
    {
        return $this->laravel->make(ManagedQueues::class)->failedJobsNotices();
    }

    protected function sayNothingMatches(): void
    {
        $this->say(
            $this->filterInWords() === null
                ? $this->laravel->make(ManagedQueues::class)->noFailedJob()
                : "No failed job matches {$this->filterInWords()}.",
        );
    }

    protected function filterInWords(): ?string
    {
        return $this->filter === null || $this->filter->isEmpty() ? null : $this->filter->inWords();
    }
}
