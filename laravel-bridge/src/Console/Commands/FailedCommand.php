<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\FilterCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\ArgumentLine;
use QueenMonitor\Native\Answers\Arguments;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Wording\ChainWords;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:failed')]
final class FailedCommand extends FilterCommand
{
    private const SEARCH_SECONDS = 1.2;

    protected $signature = 'queen:failed' . self::FILTER . '
        {--arguments : Show the arguments of each, with secrets hidden}
        {--limit=50 : Jobs to a page, up to 1,000}
        {--before= : Where the last page ended}';

    protected $description = 'List the failed jobs that can be retried, newest first';

    protected function report(Reports $reports): array
    {
        $jobs = $this->laravel->make(FailedJobs::class);
        $limit = TypedQuery::limit($this->typed('limit')) ?? 50;
        $before = TypedQuery::position($this->typed('before'));
        $page = $jobs->page($reports, $this->filter(), $before, $limit, self::SEARCH_SECONDS);
        $described = fn(FailedJob $job): array => [
            ...$job->jsonSerialize(),
            ...($this->option('arguments') === true ? ['arguments' => $jobs->arguments($reports, $job)] : []),
        ];

        return [...$page->jsonSerialize(), 'jobs' => array_map($described, $page->jobs)];
    }

    protected function show(array $report): void
    {
        /** @var array{jobs: list<array<string, mixed>>, matched: int, matched_is_exact: bool, in_doubt: int, notes: list<string>, next: ?string} $report */
        array_map($this->showJob(...), $report['jobs']);
        if ($report['matched'] > 0) {
            $this->line(
                ($report['matched_is_exact'] ? '' : 'At least ')
                . Figures::some($report['matched'], 'failed job')
                . ($this->filterInWords() === null ? '' : Terminal::text(" for {$this->filterInWords()}"))
                . '. queen:retry and queen:discard take the same filters.',
            );
        } elseif ($report['next'] !== null) {
            $this->say("None of the newest failed jobs matches {$this->filterInWords()}.");
        } elseif ($report['in_doubt'] > 0) {
            $this->say("No failed job is sure to match {$this->filterInWords()}.");
        } else {
            $this->sayNothingMatches();
        }
        $this->warnOf(...$report['notes']);
        if ($report['next'] !== null) {
            $this->line("For older ones, add --before={$report['next']}");
        }
    }

    /** @param array<string, mixed> $job */
    private function showJob(array $job): void
    {
        $text = static fn(string $name): string => Settings::typed($job[$name]);
        $this->line(
            LocalTime::format($text('failed_at'))
            . ($job['failed_at_is_sure'] === true ? '' : ' (its zone is in doubt)')
            . '  <options=bold>'
            . Terminal::text($text('class'))
            . '</>',
        );
        $arguments = $job['arguments'] ?? null;
        $this->sayIndented(
            "job {$text('id')}, {$text('connection')}:{$text('queue')}"
            . ($text('group') === '' ? '' : ", group {$text('group')}"),
            implode(': ', array_filter([$text('exception'), $text('message')])),
            ChainWords::dropped((int) $job['later_links']),
            $text('flaw'),
            ...$arguments instanceof Arguments ? self::argumentLines($arguments) : [],
        );
    }

    /** @return list<string> */
    private static function argumentLines(Arguments $arguments): array
    {
        $lines = array_map(
            static fn(ArgumentLine $line): string => (
                str_repeat('  ', $line->depth + 1) . "{$line->name}: {$line->value}"
            ),
            $arguments->lines,
        );

        return $lines === [] ? [$arguments->closedBecause ?? 'It has no arguments.'] : $lines;
    }
}
