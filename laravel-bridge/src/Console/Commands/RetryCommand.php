<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\SweepCommand;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:retry')]
final class RetryCommand extends SweepCommand
{
    protected $signature =
        'queen:retry' . self::OPTIONS . '
        {--per-second= : Push no more than this many a second}';

    protected $description = 'Put the failed jobs that match back on their queues, oldest first';

    protected string $action = 'retry';

    protected string $pastTense = 'retried';
}
