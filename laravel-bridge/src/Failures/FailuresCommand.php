<?php

declare(strict_types=1);

namespace QueenMonitor\Failures;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

/**
 * @phpstan-type Attempt array{attempt: int, outcome: ?string, summary: string, overran: bool, host: string,
 *     started_at: string, runtime_ms: int|float|null, place: ?string, message: ?string}
 * @phpstan-type Sample array{job_id: string, attempt: int, outcome: string, connection: string, queue: string,
 *     host: string, at: string, runtime_ms: int|float|null, memory_bytes: ?int, message: ?string}
 * @phpstan-type Group array{id: string, class: string, cause: string, summary: string, place: ?string, message: ?string,
 *     count: int, failed: int, total: int, total_failed: int, first_seen: string, last_seen: string,
 *     explanation: ?string, samples: list<Sample>}
 * @phpstan-type Crasher array{job_id: string, class: ?string, crashes: int, summary: string,
 *     connection: ?string, queue: ?string, unfinished: bool}
 * @phpstan-type Failures array{window: string, groups: list<Group>, repeat_crashers: list<Crasher>}
 * @phpstan-type Story array{job_id: string, class: ?string, attempts: list<Attempt>}
 */
#[AsCommand(name: 'queen:failures')]
final class FailuresCommand extends ReportCommand
{
    protected $signature = 'queen:failures
        {--window=1h : How far back to look: 1h, 6h, 24h or 7d}
        {--job= : Show each attempt of the job with this uuid}
        {--json : Print JSON}';

    protected $description = 'List what went wrong, grouped by job class and cause';

    protected function report(Reports $reports): array
    {
        $job = Settings::typed($this->option('job'));

        return (
            $job === ''
                ? $reports->ask('failures', ['window' => $this->window()])
                : $reports->ask('job', ['job_id' => $job])
        );
    }

    protected function show(array $report): void
    {
        if (array_key_exists('attempts', $report)) {
            /** @var Story $report */
            $this->showStory($report);

            return;
        }

        /** @var Failures $report */
        if ($report['groups'] === []) {
            $this->info("No attempt went wrong in the last {$report['window']}.");
        }
        foreach ($report['groups'] as $group) {
            $this->showGroup($group);
        }
        if ($report['repeat_crashers'] !== []) {
            $this->line('Jobs that killed more than one worker:');
            $this->rows(['Job', 'Class', 'Crashes', 'Last by', 'Unfinished'], array_map(
                static fn(array $job): array => [
                    $job['job_id'],
                    $job['class'],
                    $job['crashes'],
                    $job['summary'],
                    $job['unfinished'] ? 'yes' : 'no',
                ],
                $report['repeat_crashers'],
            ));
        }
    }

    /** @param Group $group */
    private function showGroup(array $group): void
    {
        $this->line(
            '<options=bold>' . number_format($group['count']) . ' x</> '
                . Terminal::text("{$group['class']}: {$group['summary']}"),
        );
        $lines = [
            $group['explanation'] ?? $group['message'],
            $group['place'] === null || $group['explanation'] !== null ? null : "at {$group['place']}",
            number_format($group['failed'])
                . " failed for good; first seen {$group['first_seen']}, last {$group['last_seen']}",
        ];
        foreach (array_slice($group['samples'], 0, $this->output->isVerbose() ? null : 1) as $sample) {
            $lines[] = implode(', ', array_filter([
                "job {$sample['job_id']}",
                "attempt {$sample['attempt']}",
                "{$sample['connection']}:{$sample['queue']} on {$sample['host']}",
                $sample['runtime_ms'] === null ? null : Figures::duration($sample['runtime_ms']),
                $sample['memory_bytes'] === null ? null : Figures::bytes($sample['memory_bytes']),
            ]));
        }
        foreach (array_filter($lines) as $line) {
            $this->line('    ' . Terminal::text($line));
        }
        $this->newLine();
    }

    /** @param Story $story */
    private function showStory(array $story): void
    {
        if ($story['attempts'] === []) {
            $this->line(Terminal::text(
                "Nothing is on record for job {$story['job_id']}. A job that succeeds at once leaves no record.",
            ));

            return;
        }

        $this->line(Terminal::text(trim("Job {$story['job_id']} {$story['class']}")));
        $this->rows(['Attempt', 'Started', 'Host', 'Runtime', 'Outcome', 'Cause'], array_map(
            static fn(array $attempt): array => [
                $attempt['attempt'],
                $attempt['started_at'],
                $attempt['host'],
                Figures::duration($attempt['runtime_ms']),
                $attempt['outcome'] ?? 'running',
                implode('; ', array_filter([
                    $attempt['summary'] === $attempt['outcome'] ? null : $attempt['summary'],
                    $attempt['message'],
                    $attempt['overran'] ? 'ran past retry_after' : null,
                ])),
            ],
            $story['attempts'],
        ));
    }
}
