<?php

declare(strict_types=1);

namespace QueenMonitor\Locks;

use QueenMonitor\Actions\ActsInTerminal;
use QueenMonitor\Answers\LockLine;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Reports;
use QueenMonitor\Text\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:locks')]
final class LocksCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:locks
        {--release= : The id of a lock that was left behind}
        {--dry-run : Only say what would be released}
        {--force : Do not ask}
        {--json : Print JSON}';

    protected $description = 'Show the locks of unique and non-overlapping jobs, and release one that a killed job left';

    protected function report(Reports $reports): array
    {
        [$locks, $message] = [$this->laravel->make(Locks::class), null];
        $survey = $locks->survey($reports);
        if ($survey->report->waitSeconds > 0) {
            if ($this->option('json') !== true) {
                $this->line(
                    "Watching new locks for {$survey->report->waitSeconds} s, to see whether a job holds them.",
                );
            }
            sleep($survey->report->waitSeconds);
            $survey = $locks->survey($this->laravel->make(Reports::class));
        }
        $id = $this->typed('release');
        if ($id !== null) {
            $entry = $this->act($reports, $locks->release($this->laravel->make(Reports::class), $id));
            $message = $this->option('dry-run') === true ? 'Nothing was released.' : $entry->result();
            $survey = $locks->survey($reports);
        }

        return [...$survey->jsonSerialize(), 'message' => $message];
    }

    protected function show(array $report): void
    {
        /** @var array{locks: list<array<string, mixed>>, complete: bool, message: ?string} $report */
        $locks = array_map(static fn(array $lock): LockLine => LockLine::from([
            ...$lock,
            'row' => 0,
        ]), $report['locks']);
        if ($report['message'] !== null || $locks === []) {
            $this->line(Terminal::text($report['message'] ?? 'No job holds a lock.'));
        }
        foreach ($locks as $lock) {
            $expiry = $lock->expiresInSeconds === null
                ? 'It never expires.'
                : 'It expires in ' . Figures::seconds($lock->expiresInSeconds) . '.';
            $this->line(
                '<options=bold>' . LockSurvey::BADGES[$lock->state]['label'] . '</>  '
                    . Terminal::text(($lock->isUnique ? 'unique ' : 'overlap ') . trim("{$lock->class} {$lock->name}")),
            );
            $this->line('    ' . Terminal::text("{$lock->reason} {$expiry}"));
            if ($lock->state === 'left') {
                $this->line("    To release it: php artisan queen:locks --release={$lock->id}");
            }
        }
        $this->warnOf($report['complete'] ? [] : [LockSurvey::CUT]);
    }
}
