<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Actions\Locks\LockChoice;
use QueenMonitor\Actions\Locks\LockRelease;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Locks\Locks;
use QueenMonitor\Sources\Locks\LockSnapshot;
use QueenMonitor\Wording\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:locks')]
final class LocksCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:locks
        {--release= : The ids of locks, with commas, or "left" for all that were left behind}
        {--dry-run : Only show the locks that would be released}
        {--force : Do not ask}
        {--accept-risk : With --force, also release a named lock whose job may still hold it}
        {--json : Print JSON}';

    protected $description = 'Show the locks of unique and non-overlapping jobs, and release those that were left behind';

    protected function report(Reports $reports): array
    {
        $isRelease = $this->option('release') !== null || $this->input->hasParameterOption('--release');
        $named = $isRelease ? LockChoice::parse((string) $this->typed('release')) : [];
        $survey = $this->watch($reports, $named);
        if ($named === []) {
            return [...$survey->jsonSerialize(), 'message' => null];
        }

        // Without --force the question names the risk. With it, only --accept-risk releases a lock that may be held.
        $takesRisk = $this->option('force') !== true || $this->option('accept-risk') === true;
        $choice = LockChoice::of($survey, $named, $takesRisk ? $named : []);
        $entry = $this->act($reports, $this->laravel->make(LockRelease::class)->plan($choice));
        $isDryRun = $this->option('dry-run') === true;
        $message = match (true) {
            $choice->locks === [] => 'No lock is known to be left behind.',
            $isDryRun => 'Nothing was released.',
            default => $entry->result(),
        };
        $after = $entry->done === 0 ? $survey : $this->laravel->make(Locks::class)->survey($reports);

        return [
            ...$after->jsonSerialize(),
            'message' => $message,
            'selected' => $choice->ids(),
            'released' => $entry->done,
            'not_released' => $entry->left->named,
            'dry_run' => $isDryRun,
            'action_id' => $entry->id,
        ];
    }

    protected function exitCode(array $report): int
    {
        /** @var array{selected?: list<string>, released?: int, not_released?: list<mixed>, dry_run?: bool} $report */
        $isShort =
            ($report['dry_run'] ?? true) === false && ($report['released'] ?? 0) < count($report['selected'] ?? []);

        return $isShort || ($report['not_released'] ?? []) !== [] ? self::FAILURE : self::SUCCESS;
    }

    protected function show(array $report): void
    {
        /** @var array{locks: list<array<string, mixed>>, complete: bool, message: ?string} $report */
        $listed = $report['message'] === null ? $report['locks'] : [];
        $locks = array_map(static fn(array $lock): LockLine => LockLine::from([...$lock, 'row' => 0]), $listed);
        if ($locks === []) {
            $this->say($report['message'] ?? 'No job holds a lock.');
        }
        foreach ($locks as $lock) {
            $expiry = $lock->expiresInSeconds === null
                ? 'It never expires.'
                : 'It expires in ' . Figures::seconds($lock->expiresInSeconds) . '.';
            $this->line(
                '<options=bold>' . LockSnapshot::BADGES[$lock->state]['label'] . '</>  '
                    . Terminal::text(($lock->isUnique ? 'unique ' : 'overlap ') . trim("{$lock->class} {$lock->name}")),
            );
            $this->sayIndented("{$lock->reason} {$expiry}");
            if ($lock->state === 'left') {
                $this->line("    To release it: php artisan queen:locks --release={$lock->id}");
            } elseif ($lock->risk !== null) {
                $this->line(
                    "    Release it only if you know that its job is gone: php artisan queen:locks --release={$lock->id}",
                );
            }
        }
        $left = array_count_values(array_column($locks, 'state'))['left'] ?? 0;
        if ($left > 1) {
            $this->line("To release all {$left} that were left behind: php artisan queen:locks --release=left");
        }
        $this->warnOf($report['complete'] ? null : LockSnapshot::CUT);
    }

    /**
     * Waits until the locks that are watched can be decided. Those that come meanwhile are not waited for.
     *
     * @param list<string> $named
     * @throws Unavailable
     */
    private function watch(Reports $reports, array $named): LockSnapshot
    {
        $locks = $this->laravel->make(Locks::class);
        $survey = $locks->survey($reports);
        $awaited = $named === [] || in_array(LockChoice::ALL_LEFT, $named, true) ? $survey->watchedIds() : $named;
        for ($waits = 0; $waits < 2 && array_intersect($awaited, $survey->watchedIds()) !== []; $waits++) {
            if ($this->option('json') !== true) {
                $this->line("Watching for {$survey->report->waitSeconds} s, to see whether a job holds the new locks.");
            }
            sleep(max(1, $survey->report->waitSeconds));
            $survey = $locks->survey($this->laravel->make(Reports::class));
        }

        return $survey;
    }
}
