<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\ApplicationLine;
use QueenMonitor\Native\Answers\Applications;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

final class ApplicationsCommand extends ReportCommand
{
    use ActsInTerminal;

    protected $signature = 'queen:applications
        {--take= : The id of numbers that are this application\'s. Whoever has them starts afresh}
        {--join= : The id of an application that is this same one}
        {--leave : Start afresh, apart from an application that this one was taken for}
        {--dry-run : Change nothing}
        {--force : Do not ask}
        {--json : Print JSON}';

    protected $description = 'List the applications that share the store and the history, or correct whose numbers are whose';

    private bool $asksForChange = false;

    protected function report(Reports $reports): array
    {
        $changes = array_filter([
            'take' => $this->typed('take'),
            'join' => $this->typed('join'),
            'leave' => $this->option('leave') === true ? 'leave' : null,
        ]);
        $listed = $reports->applications();
        $this->asksForChange = $changes !== [] && $this->option('dry-run') !== true;
        if (count($changes) > 1) {
            throw new Unavailable('invalid', 'Give one of --take, --join and --leave.');
        }
        foreach ($changes as $kind => $id) {
            $entry = $this->act($reports, Plan::ofOneStep(
                'applications',
                $kind === 'leave' ? '--leave' : "--{$kind}={$id}",
                new Preview(self::consequence($kind, $id, $listed)),
                static function () use ($reports, $kind, $id, &$listed): void {
                    $listed = $reports->applications(change: $kind === 'leave' ? $kind : [$kind => $id]);
                },
                '',
            ));
            if ($entry->failure !== null) {
                throw new Unavailable('unavailable', $entry->failure);
            }
        }

        return self::plain($listed);
    }

    protected function show(array $report): void
    {
        $listed = Applications::from($report);
        $rows = [];
        foreach (['store' => $listed->store, 'history' => $listed->history] as $place => $lines) {
            foreach ($lines as $line) {
                $note = match (true) {
                    $line->isOwn => 'this one',
                    $line->isVacant => 'has moved out',
                    default => '',
                };
                $rows[] = [$place, $line->id, $line->name, $line->environment, $line->location, $note];
            }
        }
        $rows === []
            ? $this->line("The numbers are in this application's own folder, which no other shares.")
            : $this->rows(['In', 'Id', 'Application', 'Environment', 'Joined from', ''], $rows);
        if ($this->asksForChange) {
            $this->line(
                $listed->changed
                    ? 'Changed. Run php artisan queue:restart in each application that has moved.'
                    : 'That was so already. Nothing was changed.',
            );
        }
        $this->warnOf($listed->historyFault);
    }

    /** @throws Unavailable */
    private static function consequence(string $kind, string $id, Applications $listed): string
    {
        if ($kind === 'leave') {
            return 'Start afresh, and leave the numbers so far to the other application?';
        }
        $holders = array_filter(
            [...$listed->store, ...$listed->history],
            static fn(ApplicationLine $line): bool => $line->id === $id,
        );
        $holder = reset($holders)
        ?: throw new Unavailable(
            'invalid',
            "No application has the id \"{$id}\". php artisan queen:applications lists them.",
        );
        $whose = "the numbers, alerts and history of {$holder->name} ({$holder->environment})";
        $own = 'What this application has now is kept under its present id, and no longer shown.';

        return $kind === 'take'
            ? "{$own} Take {$whose}, which then starts afresh?"
            : "{$own} Share {$whose} from now on?";
    }
}
