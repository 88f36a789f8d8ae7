<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

use Symfony\Component\Console\Output\BufferedOutput;
use Symfony\Component\Console\Output\ConsoleOutput;
use Symfony\Component\Console\Output\OutputInterface;
use Tests\Support\Result;

/** Of a command that ran in this process. */
final class CommandResult extends Result
{
    private string $output;

    private string $errors;

    /** @param callable(OutputInterface): int $run */
    public function __construct(array $command, callable $run)
    {
        $console = new class(decorated: false) extends ConsoleOutput {
            public string $written = '';

            protected function doWrite(string $message, bool $newline): void
            {
                $this->written .= $message . ($newline ? "\n" : '');
            }
        };
        $console->setErrorOutput($errors = new BufferedOutput());
        $this->command = $command;
        $this->exitCode = $run($console);
        [$this->output, $this->errors] = [$console->written, $errors->fetch()];
    }

    public function output(): string
    {
        return $this->output;
    }

    public function errors(): string
    {
        return $this->errors;
    }
}
