<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use Illuminate\Support\Str;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Doctor\Doctor;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Text\Mask;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Output\OutputInterface;

#[AsCommand(name: 'queen:doctor')]
final class DoctorCommand extends Command
{
    protected $signature = 'queen:doctor {--json : Print the findings as JSON}';

    protected $description = 'Check the installation, the workers and the queues, and say how to cure each fault';

    public function handle(Doctor $doctor): int
    {
        $findings = $doctor->findings();
        $counts = array_count_values(array_map(
            static fn(Finding $finding): string => $finding->level->value,
            $findings,
        ));
        $errors = $counts[Level::Error->value] ?? 0;

        if ($this->option('json')) {
            $this->output->writeln(Mask::json([
                'ok' => $errors === 0,
                'findings' => $findings,
            ], JSON_UNESCAPED_SLASHES), OutputInterface::OUTPUT_RAW);
        } else {
            array_map($this->show(...), $findings);
            $warnings = $counts[Level::Warning->value] ?? 0;
            $this->newLine();
            $this->line(
                "{$errors} "
                . Str::plural('error', $errors)
                . ", {$warnings} "
                . Str::plural('warning', $warnings)
                . '.',
            );
        }

        return $errors === 0 ? self::SUCCESS : self::FAILURE;
    }

    private function show(Finding $finding): void
    {
        $colour = match ($finding->level) {
            Level::Error => 'red',
            Level::Warning => 'yellow',
            Level::Advice => 'cyan',
            Level::Ok => 'green',
        };
        $label = sprintf('<fg=%s;options=bold>%-7s</>  ', $colour, strtoupper($finding->level->value));

        if ($finding->level === Level::Ok) {
            $this->line($label . Terminal::text(rtrim("{$finding->title}. {$finding->evidence}")));

            return;
        }
        $this->line($label . Terminal::text($finding->title));
        $this->line('         ' . Terminal::text($finding->evidence));
        $this->line('         Cure: ' . Terminal::text($finding->cure));
        $this->newLine();
    }
}
