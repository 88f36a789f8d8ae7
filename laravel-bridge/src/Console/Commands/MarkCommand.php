<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\CauseMark;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\MarkOrder;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:mark')]
final class MarkCommand extends ReportCommand
{
    protected $signature = 'queen:mark
        {state? : fixed, expected, or none to take a mark away}
        {cause? : Its id, as queen:failures gives it}
        {--note= : Why, for whoever finds the mark later}
        {--json : Print the marks as JSON}';

    protected $description = 'Mark a cause of failure as fixed or as expected. With no arguments, list the marks';

    protected function report(Reports $reports): array
    {
        $incidents = $this->laravel->make(Incidents::class);
        [$state, $cause] = [Settings::typed($this->argument('state')), Settings::typed($this->argument('cause'))];
        // No state is all digits of hexadecimal, so either order can be meant in one way only.
        [$state, $cause] = ctype_xdigit($state) ? [$cause, $state] : [$state, $cause];
        $made = match (true) {
            $state === '' && $cause === '' && $this->typed('note') === null => null,
            $state === '' || $cause === '' => throw new Unavailable(
                'invalid',
                'Say as what, and which cause: php artisan queen:mark fixed <id>. queen:failures gives the ids.',
            ),
            default => $incidents->mark(
                $reports,
                new MarkOrder(group: $cause, state: $state, note: $this->typed('note') ?? '', by: Terminal::user()),
            ),
        };

        return ['message' => $made?->message, 'marks' => $incidents->listing($reports, 0)->marks];
    }

    protected function show(array $report): void
    {
        /** @var array{message: ?string, marks: list<CauseMark>} $report */
        $this->say($report['message'], $report['marks'] === [] ? 'No cause has a mark.' : null);
        $this->tabulate(array_map(static fn(CauseMark $mark): array => [
            'Id' => $mark->group,
            'Cause' => "{$mark->class}: {$mark->summary}",
            'Mark' => $mark->state,
            'Note' => $mark->note,
            'By' => $mark->by,
            'At' => LocalTime::format($mark->at),
        ], $report['marks']));
    }
}
