<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Doctor\Doctor;
use QueenMonitor\Native\Answers\DoctorFinding;
use QueenMonitor\Wording\Figures;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:doctor')]
final class DoctorCommand extends Command
{
    protected $signature = 'queen:doctor {--json : Print the findings as JSON}';

    protected $description = 'Check the installation, the workers and the queues, and say how to cure each fault';

    public function handle(Doctor $doctor): int
    {
        $findings = $doctor->findings();
        $counts = array_count_values(array_column($findings, 'level'));
        $errors = $counts['error'] ?? 0;

        if ($this->option('json')) {
            Terminal::json($this->output, ['ok' => $errors === 0, 'findings' => $findings]);
        } else {
            array_map($this->show(...), $findings);
            $this->newLine();
            $this->line(
                Figures::some($errors, 'error') . ', ' . Figures::some($counts['warning'] ?? 0, 'warning') . '.',
            );
        }

        return $errors === 0 ? self::SUCCESS : self::FAILURE;
    }

    private function show(DoctorFinding $finding): void
    {
        $colour = ['error' => 'red', 'warning' => 'yellow', 'advice' => 'cyan', 'ok' => 'green'][$finding->level];
        $label = sprintf('<fg=%s;options=bold>%-7s</>  ', $colour, strtoupper($finding->level));

        if ($finding->level === 'ok') {
            $this->line($label . Terminal::text(rtrim("{$finding->title}. {$finding->evidence}")));

            return;
        }
        $this->line($label . Terminal::text($finding->title));
        $this->line('         ' . Terminal::text($finding->evidence));
        $this->line('         Cure: ' . Terminal::text($finding->cure));
        $this->newLine();
    }
}
