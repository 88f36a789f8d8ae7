<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Native\Answers\Tables;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;
use Symfony\Component\Console\Output\OutputInterface;

final class TablesCommand extends ReportCommand
{
    protected $signature = 'queen:tables {--json : Print JSON}';

    protected $description = 'Print the SQL that makes our tables, for a database whose user may not create them';

    protected function report(Reports $reports): array
    {
        $tables = $reports->tables();

        return $tables->statements === []
            ? throw new Unavailable(
                'invalid',
                'Neither the store nor the history is in a PostgreSQL, MySQL or MariaDB database, so no table is needed.',
            )
            : self::plain($tables);
    }

    protected function show(array $report): void
    {
        $tables = Tables::from($report);
        $this->warnOf("The application's user needs SELECT, INSERT, UPDATE and DELETE on these tables.");
        if ($tables->fault !== null) {
            $this->warnOf(
                'An application that shares its history with an earlier one needs more tables. Whether this one does '
                . "is unknown, so run this command again afterwards. {$tables->fault}",
            );
        }
        foreach ($tables->statements as $statement) {
            $this->output->writeln("{$statement};", OutputInterface::OUTPUT_RAW);
        }
    }

    /** Warnings are SQL comments, so that all of the output can be run. */
    protected function warnOf(?string ...$sentences): void
    {
        foreach (array_filter($sentences) as $sentence) {
            $this->output->writeln('-- ' . PlainText::line($sentence), OutputInterface::OUTPUT_RAW);
        }
    }
}
