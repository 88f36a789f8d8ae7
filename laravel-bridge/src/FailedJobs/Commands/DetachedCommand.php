<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Commands;

use Illuminate\Console\Command;
use QueenMonitor\FailedJobs\Sweeping\Detached;
use QueenMonitor\FailedJobs\Sweeping\Sweep;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Reports;
use QueenMonitor\Settings\Settings;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:sweep', hidden: true)]
final class DetachedCommand extends Command
{
    protected $signature = 'queen:sweep {order}';

    protected $description = 'Retry or discard for the dashboard';

    protected $hidden = true;

    public function handle(Reports $reports, Sweep $sweep, Extension $extension): int
    {
        // The command line may have another php.ini than the web server.
        if ($extension->readingProblem() !== null) {
            return self::FAILURE;
        }
        [$order, $entry] = Detached::decode($reports, Settings::typed($this->argument('order')));
        if (function_exists('posix_setsid')) {
            posix_setsid();
        }
        $this->trap(static fn(): array => [SIGTERM], static fn(): string => $entry->stoppedBy = 'a signal');
        $this->line(Detached::STARTED);
        $sweep->run($reports, $order, $entry);

        return self::SUCCESS;
    }
}
