<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\Figures;

/** @phpstan-import-type Row from QueueReport */
final class QueuesCommand extends ReportCommand
{
    protected $signature = 'queen:queues {--json : Print JSON}';

    protected $description = 'Show the backlog, oldest wait and workers of each queue';

    /** The backlog is in the queues themselves, so it is worth showing while the store is down. */
    protected function report(Reports $reports): array
    {
        $queues = $this->laravel->make(QueueReport::class);
        try {
            return ['queues' => $queues->measure($reports->ask('fleet'), $reports)];
        } catch (Unavailable $fault) {
            // A server that is down may come back. Anything else needs mending first.
            if (in_array($fault->kind, ['extension', 'settings'], true)) {
                throw $fault;
            }

            return ['queues' => $queues->measure(null, $reports), 'store_error' => $fault->getMessage()];
        }
    }

    protected function show(array $report): void
    {
        /** @var array{queues: list<Row>, store_error?: string} $report */
        if ($report['queues'] === []) {
            $this->line('No queue is in use: the default connection holds no jobs, and no worker has run.');
        } else {
            $this->rows(
                ['Connection', 'Queue', 'Pending', 'Delayed', 'Running', 'Oldest wait', 'Workers'],
                array_map(self::cells(...), $report['queues']),
            );
        }
        foreach ($report['queues'] as $row) {
            if ($row['error'] !== null) {
                $this->warn(Terminal::text("{$row['connection']}:{$row['queue']} cannot be measured. {$row['error']}"));
            }
        }
        if (array_key_exists('store_error', $report)) {
            $this->warn(Terminal::text("Workers are unknown, and queues may be missing. {$report['store_error']}"));
        }
    }

    /**
     * @param Row $row
     * @return list<string>
     */
    private static function cells(array $row): array
    {
        return [
            $row['connection'],
            $row['consumer_group'] === null ? $row['queue'] : "{$row['queue']} (group {$row['consumer_group']})",
            Figures::count($row['pending']),
            Figures::count($row['delayed']),
            Figures::count($row['running']),
            Figures::seconds($row['oldest_wait_seconds']),
            Figures::count($row['workers']),
        ];
    }
}
