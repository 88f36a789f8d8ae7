<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\Silence;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\SilenceOrder;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:silence')]
final class SilenceCommand extends ReportCommand
{
    protected $signature = 'queen:silence
        {--class= : A job class; * stands for anything}
        {--queue= : A queue, with or without its connection, as in redis:mail; * stands for anything}
        {--kind= : A kind of alert, such as long_wait}
        {--for=1h : For how long, such as 30m or "2 days"}
        {--reason= : Why. A silence needs one}
        {--end= : The id of a silence to end}
        {--json : Print the silences as JSON}';

    protected $description = 'Hold back the alerts of a class, a queue or a kind for a time. With no options, list the silences';

    /** @var list<string> */
    private array $hints = [];

    protected function omissions(): array
    {
        return $this->hints;
    }

    protected function report(Reports $reports): array
    {
        $incidents = $this->laravel->make(Incidents::class);
        $typed = fn(string $name): string => Settings::typed($this->option($name));
        $made = null;
        if ($this->input->hasParameterOption('--end')) {
            $incidents->change($reports, 'unsilence', $typed('end'), Terminal::user());
        } elseif ($this->input->hasParameterOption(['--class', '--queue', '--kind', '--for', '--reason'])) {
            $made = $incidents->silence(
                $reports,
                new SilenceOrder(
                    $typed('kind'),
                    $typed('queue'),
                    $typed('class'),
                    $typed('for'),
                    $typed('reason'),
                    Terminal::user(),
                ),
            );
        }

        $this->hints = $made->hints ?? [];

        return ['made' => $made?->silence->id, 'silences' => $incidents->listing($reports, 0)->silences];
    }

    protected function show(array $report): void
    {
        /** @var array{made: ?string, silences: list<Silence>} $report */
        if ($report['silences'] === []) {
            $this->line('No silence is in force.');

            return;
        }
        $this->tabulate(array_map(static fn(Silence $silence): array => [
            'Id' => $silence->id,
            'Kind' => $silence->kind ?? 'any',
            'Queue' => $silence->queue ?? 'any',
            'Class' => $silence->class ?? 'any',
            'Ends in' => Figures::seconds(max(0, $silence->until - Carbon::now()->getTimestamp())),
            'Reason' => $silence->reason,
            'By' => $silence->by,
        ], $report['silences']));
        if ($report['made'] !== null) {
            $this->info("Silenced. To end it early: php artisan queen:silence --end={$report['made']}");
        }
    }
}
