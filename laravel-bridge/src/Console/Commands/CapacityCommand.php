<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\ReplayReport;
use QueenMonitor\Native\Answers\ReplayTrial;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Past\Replays;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\ReplayWords;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:capacity')]
final class CapacityCommand extends ReportCommand
{
    protected $signature =
        'queen:capacity
        {queue? : CONNECTION:QUEUE, as in redis:mail. The default one if left out}
        {--wait=60s : What no job should have waited longer than}'
            . self::PERIOD
            . '
        {--json : Print JSON}';

    protected $description = 'Work out how many workers would have kept the wait short in a past range';

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty('wait');
        $period = $this->period($reports);
        $this->learnSight($reports, $period->window);
        $named = $this->laravel->make(Backlogs::class)->named(Settings::typed($this->argument('queue')));
        $facts = $this->laravel->make(QueueReport::class)->gather($reports);
        $queue = $facts->named($named->connection, $named->queue) ?? new QueueFact($named->connection, $named->queue);
        $replay = Replays::of($reports, $queue, $this->typed('wait'), $period);
        if ($replay->attempts === 0) {
            $facts->requireListed($queue);
        }

        return self::plain($replay);
    }

    protected function show(array $report): void
    {
        $replay = ReplayReport::from($report);
        $this->say($replay->answer, ReplayWords::reality($replay));
        $this->tabulate(array_map(static fn(ReplayTrial $trial): array => [
            'Workers' => Figures::count($trial->workers),
            'Longest wait' => Figures::duration(1000 * $trial->longestWaitSeconds),
            'Waited too long' => Figures::count($trial->late),
        ], $replay->trials));
        $this->say($replay->assumptions === [] ? null : 'This assumes:');
        $this->sayIndented(...$replay->assumptions);
        $this->warnOf(...ReplayWords::notes($replay));
    }
}
