<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\AlertListing;
use QueenMonitor\Native\Answers\Effect;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Answers\IncidentNote;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:alerts')]
final class AlertsCommand extends ReportCommand
{
    protected $signature = 'queen:alerts
        {action=list : list, acknowledge (stop its reminders) or close (end one that no measurement will)}
        {id? : The incident, as the list gives it}
        {--history=20 : How many ended incidents of the last 30 days to list}
        {--json : Print the list as JSON}';

    protected $description = 'List open and past incidents, or acknowledge one';

    private ?string $result = null;

    protected function report(Reports $reports): array
    {
        $incidents = $this->laravel->make(Incidents::class);
        $action = strtolower(Settings::typed($this->argument('action')));
        $id = Settings::typed($this->argument('id'));
        $limit = filter_var($this->option('history'), FILTER_VALIDATE_INT, ['options' => ['min_range' => 0]]);
        $this->result = match (true) {
            $limit === false => throw new Unavailable('invalid', '--history must be a whole number.'),
            $action === 'list', $action === 'history' => null,
            !in_array($action, ['acknowledge', 'ack', 'close'], true) => throw new Unavailable(
                'invalid',
                "The action is \"{$action}\", but must be list, acknowledge or close.",
            ),
            $id === '' => throw new Unavailable('invalid', "Say which: php artisan queen:alerts {$action} <id>"),
            default => $incidents->change(
                $reports,
                $action === 'close' ? 'close' : 'acknowledge',
                $id,
                Terminal::user(),
            ),
        };

        return self::plain($incidents->listing($reports, (int) $limit));
    }

    protected function show(array $report): void
    {
        $listing = AlertListing::from($report);
        $now = Carbon::now()->getTimestamp();
        $ago = static fn(?int $time): string => Figures::seconds(max(0, $now - (int) $time)) . ' ago';

        $this->say($this->result);
        $checked = $listing->checkedAt === null
            ? 'queen:check has never run'
            : "queen:check last ran {$ago($listing->checkedAt)}";
        $this->line(($listing->open === [] ? 'No incident is open' : 'Open incidents') . " ({$checked}).");
        $this->tabulate(array_map(static fn(IncidentLine $line): array => [
            'Id' => $line->id,
            'Severity' => $line->severity,
            'Incident' => $line->title,
            'Began' => $ago($line->since),
            'State' => self::state($line),
        ], $listing->open));
        $this->showLogs($listing->open);
        if ($listing->history !== []) {
            $this->newLine();
            $this->line(
                $listing->historyIsCut
                    ? 'The latest that have ended. --history gives more.'
                    : 'Ended in the last 30 days.',
            );
            $this->rows(['Incident', 'Ended', 'Lasted', 'How'], array_map(static fn(IncidentLine $line): array => [
                $line->title,
                $ago($line->endedAt),
                Figures::seconds(max(0, (int) $line->endedAt - $line->since)),
                $line->ending === 'recovered' ? 'recovered' : 'no longer checked',
            ], $listing->history));
            $this->showLogs($listing->history);
        }
        if ($listing->silences !== []) {
            $this->line('Silences are in force. To see them: php artisan queen:silence');
        }
        foreach ($listing->warnings as $warning) {
            $this->warn(Terminal::text($warning));
        }
    }

    /** @param list<IncidentLine> $incidents */
    private function showLogs(array $incidents): void
    {
        foreach ($incidents as $line) {
            $notes = [
                ...array_map(static fn(Effect $effect): string => "With it: {$effect->title}", $line->effects),
                ...array_map(
                    static fn(IncidentNote $note): string => LocalTime::format($note->at) . "  {$note->text}",
                    $line->log,
                ),
            ];
            $this->say($notes === [] ? null : $line->title);
            $this->sayIndented(...$notes);
        }
    }

    private static function state(IncidentLine $line): string
    {
        $marks = array_filter([
            $line->measured ? null : 'cannot be measured',
            $line->silenced ? 'silenced' : null,
            $line->acknowledgedAt === null
                ? null
                : 'acknowledged' . ($line->acknowledgedBy === null ? '' : " by {$line->acknowledgedBy}"),
        ]);

        return $marks === [] ? 'open' : implode(', ', $marks);
    }
}
