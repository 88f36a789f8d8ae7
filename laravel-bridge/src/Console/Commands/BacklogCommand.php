<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Alerts\QueueStates;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\BacklogReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Past\Moment;
use QueenMonitor\Wording\BacklogWords;
use QueenMonitor\Wording\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:backlog')]
final class BacklogCommand extends ReportCommand
{
    protected $signature =
        'queen:backlog
        {queue? : CONNECTION:QUEUE, as in redis:mail. The default one if left out}
        {--within=10m : Say how many workers would drain it in this time}'
            . self::AT
            . '
        {--json : Print JSON}';

    protected $description = 'Show what waits in a queue, and when it will have drained';

    private ?Moment $moment = null;

    protected function report(Reports $reports): array
    {
        $name = Settings::typed($this->argument('queue'));
        if ($this->typed('at') !== null && $this->input->hasParameterOption('--within')) {
            throw new Unavailable(
                'invalid',
                'For the workers that a past time would have needed: php artisan queen:capacity',
            );
        }
        $this->moment = $this->moment($reports, $name);
        $then = $this->moment?->report->queues[0];
        if ($then !== null) {
            return self::plain([
                ...$then->backlog->jsonSerialize(),
                'source' => $then->source,
                'moment' => $this->moment,
            ]);
        }
        $this->learnSight($reports, null);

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
                ? ' The oldest '
                . ($this->moment === null ? 'has' : 'had')
                . ' waited '
                . Figures::seconds($backlog->oldestWaitSeconds)
                . '.'
                : '';
        $this->say($this->moment === null ? null : "At {$this->moment->time->words}:");
        FindingList::showCondition($this, "{$backlog->connection}:{$backlog->queue}", $backlog->condition);
        $this->say(
            "{$count($backlog->pending)} pending, {$count($backlog->delayed)} delayed, "
            . "{$count($backlog->reserved)} reserved.{$oldest}",
        );
        $rows = [];
        foreach (BacklogWords::byClass($backlog) as $class => $jobs) {
            $rows[] = [
                (string) $class,
                $count($jobs[0]),
                $count($this->moment === null ? $jobs[1] : null),
                $count($jobs[2]),
            ];
        }
        if ($rows !== []) {
            $this->rows(['Class', 'Pending', 'Delayed', 'Reserved'], $rows);
        }
        $this->say(BacklogWords::tenants($backlog));
        $this->line("A minute: {$count($backlog->inPerMinute)} in, {$count($backlog->outPerMinute)} out.");
        $this->say($backlog->outlook, $backlog->staffing);
        $then = $this->moment?->report->queues[0];
        $this->say($then === null ? null : BacklogWords::source($then));
        $this->warnOf(
            ...$then === null
                ? [BacklogWords::caveat($backlog)]
                : [...$then->notes, ...($this->moment?->notes() ?? [])],
        );
    }
}
