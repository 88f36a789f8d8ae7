<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Actions\Running\Stopping;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Reports;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:stop')]
final class StopCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:stop
        {job : The uuid of a job that is running}
        {--kill : If it will not end, kill its worker and move it to the failed jobs}
        {--dry-run : Only show the job that would be stopped}
        {--force : Do not ask}
        {--json : Print JSON}';

    protected $description = 'End a running job on any host, and keep it among the failed jobs';

    protected function report(Reports $reports): array
    {
        $stopping = $this->laravel->make(Stopping::class);
        $run = $stopping->find($reports, implode('', (array) $this->argument('job')));
        $entry = $this->act($reports, $stopping->plan($run, $this->option('kill') === true));
        $isDryRun = $this->option('dry-run') === true;

        return [
            'job_id' => $run->worker->job?->jobId,
            'host' => $run->worker->host,
            'pid' => $run->worker->pid,
            'stopped' => $entry->done > 0,
            'dry_run' => $isDryRun,
            'action_id' => $entry->id,
            'message' => $isDryRun ? 'Nothing was changed.' : $entry->result(),
        ];
    }

    protected function show(array $report): void
    {
        $this->say((string) $report['message']);
    }
}
