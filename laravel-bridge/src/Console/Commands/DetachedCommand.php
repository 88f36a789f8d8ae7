<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use QueenMonitor\Actions\Detached;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Reports;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:sweep', hidden: true)]
final class DetachedCommand extends Command
{
    protected $signature = 'queen:sweep';

    protected $description = 'Carry out an order of the dashboard';

    protected $hidden = true;

    public function handle(Reports $reports, Detached $detached, Extension $extension): int
    {
        // The command line may have another php.ini than the web server.
        if ($extension->problem() !== null) {
            return self::FAILURE;
        }
        [$plan, $entry] = $detached->receive($reports);
        if (function_exists('posix_setsid')) {
            posix_setsid();
        }
        $this->trap(static fn(): array => [SIGTERM], static fn(): string => $entry->stoppedBy = 'a signal');
        $this->line(Detached::STARTED);
        $plan->carryOut($entry);

        return self::SUCCESS;
    }
}
