<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Str;
use QueenMonitor\Actions\BatchControls;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\JudgedBatch;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Batches\Batches;
use QueenMonitor\Sources\FailedJobs\BatchCauses;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:batches')]
final class BatchesCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:batches
        {id? : One batch, with why its jobs failed}
        {--unfinished : Only those of the last week that are neither finished nor cancelled}
        {--cancel : Cancel that batch}
        {--dry-run : Only show the batch that would be cancelled}
        {--force : Do not ask}
        {--limit=25 : Batches to a page, up to 1,000}
        {--before= : Where the last page ended}
        {--json : Print JSON}';

    protected $description = "Show Laravel's job batches, newest first: state, cause, progress and time left";

    protected function report(Reports $reports): array
    {
        $batches = $this->laravel->make(Batches::class);
        $id = Settings::typed($this->argument('id'));
        $message = null;
        if ($this->option('cancel') === true) {
            $batch = $id === ''
                ? throw new Unavailable('invalid', 'Name the batch to cancel by its id.')
                : $batches->find($reports, $id);
            $entry = $this->act($reports, $this->laravel->make(BatchControls::class)->cancel($batch));
            $message = $this->option('dry-run') === true ? 'Nothing was cancelled.' : $entry->result();
        }
        $limit = TypedQuery::limit($this->typed('limit')) ?? 25;
        [$lines, $next] = $id === ''
            ? $batches->page($reports, $limit, $this->typed('before'), $this->option('unfinished') === true)
            : [[$batches->find($reports, $id)], null];
        $judged = $this->laravel->make(Judge::class)->batches($reports, $lines);

        return self::plain([
            'batches' => $judged->batches,
            'findings' => $judged->findings,
            'causes' => $id === ''
                ? null
                : $this->laravel->make(BatchCauses::class)->of($reports, $lines[0], seconds: 2.0),
            'next' => $next,
            'message' => $message,
        ]);
    }

    protected function show(array $report): void
    {
        /** @var array{batches: list<array<string, mixed>>, findings: list<array<string, mixed>>, causes: ?list<array{class: string, exception: ?string, message: ?string, jobs: int}>, next: ?string, message: ?string} $report */
        $batches = array_map(JudgedBatch::from(...), $report['batches']);
        if ($report['batches'] === []) {
            $older = $this->typed('before') === null ? '' : ' older';
            $this->line(
                $this->option('unfinished') === true
                    ? "No{$older} batch of the last week is unfinished."
                    : "There is no{$older} batch.",
            );

            return;
        }
        $this->tabulate(array_map(static fn(JudgedBatch $batch): array => [
            'Batch' => $batch->id,
            'Name' => Str::limit($batch->name, 40),
            'State' => $batch->condition->label,
            'Jobs' => number_format($batch->total),
            'Run' => $batch->percent === null ? Figures::count(null) : "{$batch->percent}%",
            'Failed' => number_format($batch->failed),
            'Time left' => Figures::seconds($batch->secondsLeft),
            'Created' => LocalTime::format($batch->createdAt),
        ], $batches));
        foreach ($report['causes'] ?? [] as $cause) {
            $this->say(
                number_format($cause['jobs']) . " × {$cause['class']}: "
                    . implode(': ', array_filter([$cause['exception'], $cause['message']])),
            );
        }
        foreach ($batches as $batch) {
            if ($batch->condition->cause !== null || $report['causes'] !== null) {
                FindingList::showCondition($this, trim("{$batch->name} {$batch->id}"), $batch->condition);
            }
        }
        $this->say(
            $report['message'],
            $report['next'] === null ? null : "For older ones, add --before={$report['next']}",
        );
    }
}
