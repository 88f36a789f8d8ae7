<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\SweepCommand;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:discard')]
final class DiscardCommand extends SweepCommand
{
    protected $signature = 'queen:discard' . self::OPTIONS;

    protected $description = 'Delete the failed jobs that match, for good';

    protected string $action = 'discard';

    protected string $pastTense = 'discarded';
}
