<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\ActionLine;
use QueenMonitor\Native\Answers\ActionListing;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\ActionsRequest;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Wording\ActionWords;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:audit')]
final class AuditCommand extends ReportCommand
{
    protected $signature = 'queen:audit
        {--limit=50 : Actions to a page, up to 1,000}
        {--before= : Where the last page ended}
        {--json : Print JSON}';

    protected $description = 'List who retried, discarded, paused, cancelled or released what, newest first';

    protected function report(Reports $reports): array
    {
        $typed = TypedQuery::request($this->typed(...));

        return $reports->json(new ActionsRequest(before: $typed->before, limit: $typed->limit ?? 50));
    }

    protected function show(array $report): void
    {
        $listing = ActionListing::from($report);
        if ($listing->actions === []) {
            $this->line('No action has been taken in the last 90 days.');

            return;
        }
        $this->tabulate(array_map(static fn(ActionLine $line): array => [
            'When' => LocalTime::format($line->startedAt),
            'Who' => $line->by,
            'Action' => ActionWords::name($line),
            'What' => $line->subject,
            'How many' => ActionWords::count($line),
            'State' => $line->state,
        ], $listing->actions));
        if ($listing->next !== null) {
            $this->line("For older ones, add --before={$listing->next}");
        }
    }
}
