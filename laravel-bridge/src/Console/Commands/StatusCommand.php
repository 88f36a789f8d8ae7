<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Reports;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:status')]
final class StatusCommand extends Command
{
    protected $signature = 'queen:status {--json : Print the judgement as JSON}';

    protected $description = 'Say whether the queues are healthy. Exits with 0 if so, 1 if they need attention, 2 if unknown';

    public function handle(Judge $judge, Reports $reports): int
    {
        $judgement = $judge->current($reports);
        if ($this->option('json')) {
            Terminal::json($this->output, $judgement);
        } else {
            $this->line("<options=bold>{$judgement->headline}.</> " . Terminal::text($judgement->reason));
            if ($judgement->findings !== []) {
                $this->newLine();
            }
            FindingList::show($this, $judgement->findings);
        }

        return ['healthy' => 0, 'attention' => 1][$judgement->verdict] ?? 2;
    }
}
