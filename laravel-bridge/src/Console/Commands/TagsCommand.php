<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\MonitoredTags;
use QueenMonitor\Native\Answers\TaggedJobs;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\TaggedJobsRequest;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\History\TagNotes;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\RecordedJob;

final class TagsCommand extends ReportCommand
{
    protected $signature = 'queen:tags
        {action=list : list, add, remove or show}
        {tag? : The tag, in quotes if it has backslashes}
        {--json : Print JSON}';

    protected $description = 'Choose which tags are monitored, and show the jobs that carried one';

    /** Whether the tag was monitored before this command changed the list. */
    private bool $wasMonitored = false;

    /** The tag as it is shown, which is not as it was typed if it holds a secret. */
    private string $shown = '';

    /** @var list<string> */
    private array $notes = [];

    protected function report(Reports $reports): array
    {
        $action = $this->action();
        if (!in_array($action, ['list', 'add', 'remove', 'show'], true)) {
            throw new Unavailable('invalid', "The action is \"{$action}\", but must be list, add, remove or show.");
        }
        if ($action === 'list') {
            return ['monitored' => $reports->monitoredTags()->monitored];
        }

        $tag = $this->tag();
        $this->notes = $action === 'remove' ? [] : TagNotes::of($reports, $tag);
        $recorded = $action === 'show' ? $reports->json(new TaggedJobsRequest($tag)) : [];
        if ($this->option('json') !== true) {
            $before = $reports->monitoredTags(tag: $action === 'show' ? TaggedJobs::from($recorded)->tag : $tag);
            $this->shown = (string) $before->tag;
            $this->wasMonitored = in_array($before->tag, $before->monitored, true);
        }

        return match ($action) {
            'add' => ['monitored' => $reports->monitorTag($tag)->monitored],
            'remove' => ['monitored' => $reports->unmonitorTag($tag)->monitored],
            default => [
                ...array_diff_key($recorded, ['limit' => 0]),
                ...($this->notes === [] ? [] : ['notes' => $this->notes]),
            ],
        };
    }

    protected function show(array $report): void
    {
        if ($this->action() === 'show') {
            $this->showJobs(TaggedJobs::from([...$report, 'limit' => 0])->jobs);
        } else {
            $this->showMonitored(MonitoredTags::from([...$report, 'tag' => null])->monitored);
        }
        $this->warnOf(...$this->notes);
        if (!$this->laravel->make(Settings::class)->bool('tags.enabled')) {
            $this->warn('QUEEN_TAGS is off, so jobs are neither tagged nor recorded.');
        }
    }

    /** @param list<string> $tags */
    private function showMonitored(array $tags): void
    {
        if ($this->action() !== 'list') {
            $this->info(
                Terminal::text($this->shown)
                    . match ([$this->action(), $this->wasMonitored]) {
                        ['add', false] => ' is monitored. Every worker records its jobs within 30 seconds.',
                        ['add', true] => ' was already monitored.',
                        ['remove', true] => ' is no longer monitored, and its records are deleted.',
                        default => ' was not monitored.',
                    },
            );
        }
        $tags === []
            ? $this->line('No tag is monitored. Add one with: php artisan queen:tags add TAG')
            : $this->rows(['Monitored tag'], array_map(static fn(string $tag): array => [$tag], $tags));
    }

    /** @param list<array<array-key, mixed>> $jobs */
    private function showJobs(array $jobs): void
    {
        if ($jobs !== []) {
            $this->rows(
                ['At', 'Job', 'Class', 'Queue', 'Status', 'Attempt', 'Runtime', 'Exception'],
                array_map(self::row(...), $jobs),
            );

            return;
        }
        $this->line(
            Terminal::text($this->shown)
                . (
                    $this->wasMonitored
                        ? ' is monitored, but has no recorded job.'
                        : ' is not monitored. Start with: php artisan queen:tags add TAG. For its earlier jobs: php artisan queen:history --tag=TAG'
                ),
        );
    }

    /**
     * @param array<array-key, mixed> $record
     * @return list<string|null>
     */
    private static function row(array $record): array
    {
        $job = new RecordedJob($record);

        return [
            ...array_map($job->text(...), ['at', 'job_id', 'class', 'queue', 'status', 'attempts']),
            Figures::duration($job->runtimeMs()),
            $job->text('exception') ?? '',
        ];
    }

    private function action(): string
    {
        return strtolower(Settings::typed($this->argument('action')));
    }

    /** @throws Unavailable */
    private function tag(): string
    {
        $tag = $this->argument('tag');

        return match (true) {
            !is_string($tag) => throw new Unavailable(
                'invalid',
                "Name the tag: php artisan queen:tags {$this->action()} TAG",
            ),
            // JSON could not carry it to the extension unchanged.
            !mb_check_encoding($tag, 'UTF-8') => throw new Unavailable('invalid', 'A tag must be UTF-8 text.'),
            default => $tag,
        };
    }
}
