<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\ClassLine;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobsRequest;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\SightNotices;

final class JobsCommand extends ReportCommand
{
    protected $signature = 'queen:jobs
        {--window=1h : How far back to look: 1h, 6h, 24h, 7d or 30d}
        {--queue= : Only this queue, or these, separated by commas}
        {--json : Print JSON}';

    protected $description = 'Show the attempts of each job class, by outcome, with their runtimes';

    protected function report(Reports $reports): array
    {
        $queue = Settings::typed($this->option('queue'));
        $this->learnSight($reports, $this->window());

        return $reports->json(new JobsRequest(window: $this->window(), queue: $queue === '' ? null : $queue));
    }

    protected function show(array $report): void
    {
        $jobs = JobsReport::from($report);
        $this->tabulate(array_map(self::row(...), $jobs->classes));
        $settings = $this->laravel->make(Settings::class);
        $this->line(match (true) {
            !$settings->bool('counting') => "Counting is off here: {$settings->whyNotCounting()}.",
            $jobs->classes !== [] => "Attempts that ended in the last {$jobs->window}. Per min is over the "
                . Figures::seconds($jobs->observedSeconds)
                . ' observed'
                . ($jobs->totals->currentPerMinute === null ? '.' : ', and Now over the last 5 to 10 minutes.'),
            ($jobs->capped->withoutQueue + $jobs->capped->withoutClass) > 0
                => "No attempt of the last {$jobs->window} is counted under that queue, but some may have run there.",
            SightNotices::of($this->sight) !== [] => "What ran in the last {$jobs->window} is not known here.",
            $jobs->queues !== [] => "No attempt ended on that queue in the last {$jobs->window}.",
            default => "No attempt ended in the last {$jobs->window}. Start a worker: php artisan queue:work",
        });
        $this->warnOf(...CapNotices::ofJobs($jobs));
        if ($jobs->dropped > 0) {
            $this->warn(Figures::count($jobs->dropped) . ' attempts have been dropped uncounted. See queen:doctor.');
        }
    }

    /** @return array<string, string> */
    private static function row(ClassLine $line): array
    {
        $runtime = static fn(int|float $ms): string => Figures::duration($line->timed === 0 ? null : $ms);

        return [
            'Class' => $line->class,
            'Processed' => Figures::count($line->processed),
            'Released' => Figures::count($line->released),
            'Retried' => Figures::count($line->retried),
            'Failed' => Figures::count($line->failed),
            'Timed out' => Figures::count($line->timedOut),
            'Crashed' => Figures::count($line->crashed),
            'Per min' => Figures::count($line->perMinute),
            'Now' => Figures::count($line->currentPerMinute),
            'Worker time' => Figures::duration($line->workedMs),
            'Average' => $runtime($line->avgMs),
            'p50' => $runtime($line->p50Ms),
            'p95' => $runtime($line->p95Ms),
            'p99' => $runtime($line->p99Ms),
            'Longest' => $runtime($line->maxMs),
        ];
    }
}
