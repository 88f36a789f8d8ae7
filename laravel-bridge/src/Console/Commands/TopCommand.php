<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\OutputStyle;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\TopReport;
use QueenMonitor\Native\Answers\TopRow;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\Past\Tops;
use QueenMonitor\Text\Shell;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\PeriodWords;
use QueenMonitor\Wording\TopWords;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Output\OutputInterface;

#[AsCommand(name: 'queen:top')]
final class TopCommand extends ReportCommand
{
    protected $signature =
        'queen:top
        {--by=tenant : The kind of tag: what stands before its colon, such as tenant or Customer}'
            . self::PERIOD
            . '
        {--queue= : With or without its connection, as in redis:mail}
        {--class= : With or without its namespace}
        {--limit=25 : How many to list, up to 1,000}
        {--csv : Print CSV}
        {--json : Print JSON}';

    protected $description = "Show which tenants, or values of another kind of tag, take the workers' time";

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty(...Tops::FIELDS);
        $period = $this->period($reports);
        $this->learnSight($reports, $period->window);

        return self::plain($this->laravel->make(Tops::class)->of($reports, $this->typed(...), $period));
    }

    protected function show(array $report): void
    {
        $top = TopReport::from($report);
        if ($this->option('csv') === true) {
            $this->output->getOutput()->write(TopWords::csv($top), false, OutputInterface::OUTPUT_RAW);
            // A warning must not end up in the exported file.
            $this->output = new OutputStyle($this->input, $this->errors());
        } elseif ($top->rows === []) {
            $this->say("No attempt with a tag of the kind {$top->by} ended " . PeriodWords::of($top) . '.');
        } else {
            $this->say("By {$top->by}, attempts that ended " . PeriodWords::of($top) . '.');
            $this->tabulate(array_map(self::row(...), $top->rows));
            $tag = Shell::word($top->rows[0]->tag);
            $this->say(TopWords::basis($top), "For the jobs of one: php artisan queen:history --tag={$tag}");
        }
        $this->warnOf(...TopWords::notes($top));
    }

    /** @return array<string, string> */
    private static function row(TopRow $row): array
    {
        return [
            'Value' => $row->value,
            'Attempts' => Figures::count($row->attempts),
            'Went wrong' => Figures::count($row->wentWrong),
            'Failed' => Figures::count($row->failed),
            'Worker time' => Figures::duration(1000 * $row->workerSeconds),
            'Share' => number_format(100 * $row->share, 1) . '%',
            'Average wait' => Figures::duration($row->waitAvgMs),
            'Longest wait' => Figures::duration($row->waitMaxMs),
            'Pending' => Figures::count($row->pending),
        ];
    }
}
