<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Alerts\QueueStates;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\BacklogReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\BacklogWords;
use QueenMonitor\Wording\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:backlog')]
final class BacklogCommand extends ReportCommand
{
    protected $signature = 'queen:backlog
        {queue? : CONNECTION:QUEUE, as in redis:mail. The default one if left out}
        {--within=10m : Say how many workers would drain it in this time}
        {--json : Print JSON}';

    protected $description = 'Show what waits in a queue, and when it will have drained';

    protected function report(Reports $reports): array
    {
        $this->learnSight($reports, null);
        $name = Settings::typed($this->argument('queue'));

        return self::plain(
            $this->laravel->make(QueueStates::class)->backlog($reports, $name, $this->typed('within'))[1],
        );
    }

    protected function show(array $report): void
    {
        $backlog = BacklogReport::from($report);
        $count = Figures::count(...);
        $oldest =
            $backlog->pending > 0 && $backlog->oldestWaitSeconds !== null
                ? ' The oldest has waited ' . Figures::seconds($backlog->oldestWaitSeconds) . '.'
                : '';
        FindingList::showCondition($this, "{$backlog->connection}:{$backlog->queue}", $backlog->condition);
        $this->say(
            "{$count($backlog->pending)} pending, {$count($backlog->delayed)} delayed, "
            . "{$count($backlog->reserved)} reserved.{$oldest}",
        );
        $rows = [];
        foreach (BacklogWords::byClass($backlog) as $class => $jobs) {
            $rows[] = [(string) $class, ...array_map($count, $jobs)];
        }
        if ($rows !== []) {
            $this->rows(['Class', 'Pending', 'Delayed', 'Reserved'], $rows);
        }
        $this->line("A minute: {$count($backlog->inPerMinute)} in, {$count($backlog->outPerMinute)} out.");
        $this->say($backlog->outlook, $backlog->staffing);
        $this->warnOf(BacklogWords::caveat($backlog));
    }
}
