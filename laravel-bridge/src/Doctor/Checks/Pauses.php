<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Contracts\Foundation\Application;
use Illuminate\Queue\QueueManager;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;

/** Why living workers take no jobs. */
final readonly class Pauses implements Check
{
    public function __construct(
        private Application $app,
        private QueueManager $queues,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        if ($this->app->isDownForMaintenance()) {
            yield new Finding(
                'maintenance_mode',
                Level::Warning,
                'The application is in maintenance mode',
                'Workers take no jobs meanwhile, unless they were started with --force.',
                'When the maintenance is over: php artisan up',
            );
        }

        // Older Laravels cannot pause a queue.
        $lines = method_exists($this->queues, 'isPaused') ? $evidence->fleet()->queues ?? [] : [];
        foreach ($lines as $line) {
            [$connection, $queue] = [$line->connection, $line->queue];
            if ($this->queues->isPaused($connection, $queue)) {
                yield new Finding(
                    'queue_paused',
                    Level::Warning,
                    "{$connection}:{$queue} is paused",
                    'queue:pause was run, and its workers take no jobs from it.',
                    'Resume it with php artisan queue:resume.',
                );
            }
        }
    }
}
