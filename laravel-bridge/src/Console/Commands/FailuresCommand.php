<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Answers\FailureDetail;
use QueenMonitor\Native\Answers\FailuresReport;
use QueenMonitor\Native\Answers\GroupLine;
use QueenMonitor\Native\Answers\JobReport;
use QueenMonitor\Native\Answers\RepeatCrasher;
use QueenMonitor\Native\Answers\SampleLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FailuresRequest;
use QueenMonitor\Native\Requests\JobRequest;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\ChainWords;
use QueenMonitor\Wording\Explanation;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\HistoryNotices;
use QueenMonitor\Wording\PeriodWords;
use QueenMonitor\Wording\ReleaseName;
use QueenMonitor\Wording\SightNotices;
use QueenMonitor\Wording\StoryWords;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:failures')]
final class FailuresCommand extends ReportCommand
{
    protected $signature = 'queen:failures' . self::PERIOD . '
        {--class= : Only this job class, with or without its namespace}
        {--job= : Show each attempt of the job with this uuid}
        {--json : Print JSON}';

    protected $description = 'List what went wrong, grouped by job class and cause';

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty('class');
        $job = Settings::typed($this->option('job'));
        $period = $job === '' ? $this->period($reports) : null;
        $this->learnSight($reports, $period?->window);

        return $period !== null
            ? $reports->json(new FailuresRequest(...$period->arguments(), class: $this->typed('class')))
            : $reports->json(new JobRequest(jobId: $job));
    }

    protected function show(array $report): void
    {
        if (array_key_exists('attempts', $report)) {
            $this->showJob(JobReport::from($report));

            return;
        }

        $failures = FailuresReport::from($report);
        $ofClass = $this->typed('class') === null ? '' : ' of that class';
        $when = PeriodWords::of($failures);
        if ($failures->groups !== [] && $failures->range !== null) {
            $this->say("Attempts that went wrong {$when}.");
        } elseif ($failures->groups === []) {
            SightNotices::of($this->sight) === []
                ? $this->info(trim("No attempt{$ofClass} went wrong {$when}. {$this->sight?->countedSince}"))
                : $this->line("What went wrong {$when} is not known here.");
        }
        foreach ($failures->groups as $group) {
            $this->showGroup($group);
        }
        if ($failures->repeatCrashers !== []) {
            $this->line('Jobs under which more than one worker died:');
            $this->tabulate(array_map(static fn(RepeatCrasher $job): array => [
                'Job' => $job->jobId,
                'Class' => $job->class,
                'Crashes' => $job->crashes,
                'Causes' => $job->summary,
                'Unfinished' => $job->unfinished ? 'yes' : 'no',
            ], $failures->repeatCrashers));
        }
        $this->warnOf($failures->rangeNote, ...$failures->searchNotices, ...CapNotices::ofFailures($failures));
    }

    private function showGroup(GroupLine $group): void
    {
        $this->line(
            '<options=bold>'
            . number_format($group->count)
            . ' x</> '
            . Terminal::text("{$group->class}: {$group->summary}")
            . ($group->status === 'known' ? ' (known)' : " <fg=yellow;options=bold>({$group->status})</>"),
        );
        $lines = [
            ...array_map(
                static fn(FailureDetail $detail): string => (
                    ($detail->count === null ? '' : number_format($detail->count) . ' x ') . $detail->text
                ),
                Explanation::details($group),
            ),
            number_format($group->failed)
                . " failed for good; first seen {$group->firstSeen}"
                . ($group->firstRelease === null ? '' : ' in release ' . ReleaseName::short($group->firstRelease))
                . ", last {$group->lastSeen}",
        ];
        array_push($lines, $group->statusReason, Explanation::mark($group->mark), StoryWords::originsOf($group));
        foreach ($group->samples as $at => $sample) {
            if ($at === 0 || $sample->stack !== [] || $this->output->isVerbose()) {
                array_push($lines, ...self::sampleLines($sample, $group));
            }
        }
        if ($group->lastEvents !== []) {
            $indented = array_map(static fn(string $event): string => "    {$event}", $group->lastEvents);
            array_push($lines, 'the last events of its newest attempt:', ...$indented);
        }
        $lines[] =
            $group->cause === 'lost' || $group->cause === 'other'
                ? null
                : "its id is {$group->id}; in the history: php artisan queen:history --group={$group->id}";
        $this->sayIndented(...$lines);
        $this->newLine();
    }

    /** @return list<string> */
    private static function sampleLines(SampleLine $sample, GroupLine $group): array
    {
        $heading = implode(', ', array_filter([
            "job {$sample->jobId}",
            "attempt {$sample->attempt}",
            "{$sample->connection}:{$sample->queue} on {$sample->host}",
            $sample->release === null ? null : 'release ' . ReleaseName::short($sample->release),
            $sample->runtimeMs === null ? null : Explanation::runtime($sample->runtimeMs, $group->cause),
            $sample->memoryBytes === null ? null : Figures::bytes($sample->memoryBytes),
        ]));
        $indented = static fn(string $text): string => "    {$text}";

        return [
            ($group->count > 1 ? 'one of them: ' : '') . $heading,
            ...array_map($indented, Explanation::ofSample($sample, $group)),
            ...($sample->stack === [] ? [] : ['that job was last seen in:', ...array_map($indented, $sample->stack)]),
        ];
    }

    private function showJob(JobReport $jobReport): void
    {
        if ($jobReport->attempts === []) {
            $this->say(
                "Nothing is on record for job {$jobReport->jobId}. It may not have run yet, or be older than the history.",
            );
            if ($jobReport->coverage !== null) {
                $this->say(HistoryNotices::covered($jobReport->coverage));
            }
        } else {
            $this->say(trim("Job {$jobReport->jobId} {$jobReport->class}"));
            if ($jobReport->parentId !== null) {
                $this->say("Dispatched by job {$jobReport->parentId} " . ($jobReport->ancestors[0]->class ?? ''));
            }
            $this->rows(
                ['Attempt', 'Started', 'Host', 'Runtime', 'Outcome', 'Cause'],
                array_map(self::attemptRow(...), $jobReport->attempts),
            );
        }
        $this->say(
            ChainWords::dropped($jobReport->droppedLinks),
            $jobReport->batchId === null ? null : "For its batch: php artisan queen:batches {$jobReport->batchId}",
        );
        foreach ($jobReport->children as $child) {
            $this->say("It dispatched job {$child->jobId} {$child->class}: {$child->outcome}");
        }
        $this->warnOf(
            $jobReport->attemptsCut ? 'Its oldest attempts are left out. queen:history --job has them.' : null,
            $jobReport->childrenCut ? 'It dispatched more. queen:history --parent has them.' : null,
            $jobReport->ancestorsCut
                ? 'More than '
                . count($jobReport->ancestors)
                . ' jobs came before it. For the earlier ones: php artisan queen:failures --job='
                . array_slice($jobReport->ancestors, -1)[0]->jobId
                : null,
            ...$jobReport->unread,
            ...$jobReport->coverage === null ? [] : HistoryNotices::leftOut($jobReport->coverage),
        );
    }

    /** @return list<int|string> */
    private static function attemptRow(AttemptLine $attempt): array
    {
        return [
            $attempt->attempt
                . ($attempt->manualRetry ? ' (by hand)' : '')
                . ($attempt->retryOf === null ? '' : ", Horizon's copy {$attempt->jobId}"),
            $attempt->startedAt,
            $attempt->host . ($attempt->release === null ? '' : ', release ' . ReleaseName::short($attempt->release)),
            Explanation::runtime($attempt->runtimeMs, $attempt->cause),
            $attempt->skipped ? 'skipped' : $attempt->outcome ?? 'running',
            implode('; ', Explanation::lines($attempt)),
        ];
    }
}
