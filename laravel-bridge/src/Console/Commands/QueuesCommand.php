<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\Stale;
use QueenMonitor\Native\Reports;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\SightNotices;

final class QueuesCommand extends ReportCommand
{
    protected $signature = 'queen:queues {--json : Print JSON}';

    protected $description = 'Show the backlog, oldest wait and workers of each queue';

    private QueueFacts $facts;

    private ?Stale $stale = null;

    /** The backlog is in the queues themselves, so it is worth showing while the store is down. */
    protected function report(Reports $reports): array
    {
        // A server that is down may come back. A missing extension or a wrong setting needs mending first.
        $this->laravel->make(ExtensionSettings::class)->apply();
        $facts = $this->laravel->make(QueueReport::class)->gather($reports);
        $this->sight = SightNotices::ofThePresent($this->laravel->make(Coverage::class)->of(
            $reports,
            queues: $facts->queues,
        ));
        $this->facts = $facts->seenAs($this->sight);
        [$report, $this->stale] = [$this->facts->jsonSerialize(), null];
        if ($this->facts->storeError === null) {
            unset($report['store_error']);
            $this->stale = $reports->fleet()->stale;
        }

        return $this->stale === null ? $report : [...$report, 'stale' => $this->stale];
    }

    protected function show(array $report): void
    {
        $facts = $this->facts;
        if ($facts->queues !== []) {
            $this->rows(['Connection', 'Queue', 'Pending', 'Delayed', 'Running', 'Oldest wait', 'Workers'], array_map(
                static fn(QueueFact $queue): array => self::cells($queue, $facts->maintenance === true),
                $facts->queues,
            ));
        } elseif ($facts->configurationErrors === [] && $facts->storeError === null) {
            $this->line('No queue is in use: the default connection holds no jobs, and no worker has run.');
        }
        foreach ($facts->configurationErrors as $fault) {
            $this->error(Terminal::text("{$fault->message} {$fault->cure}"));
        }
        foreach (array_unique(self::warnings($facts)) as $warning) {
            $this->warn(Terminal::text(trim($warning)));
        }
        $this->warnOf($this->stale === null ? null : "{$this->stale->message} {$this->stale->cure}");
    }

    /** @return list<string> */
    private static function warnings(QueueFacts $facts): array
    {
        [$warnings, $unmeasured, $paused] = [[], [], []];
        foreach ($facts->queues as $queue) {
            $name = "{$queue->connection}:{$queue->queue}";
            if ($queue->error !== null) {
                $unmeasured["{$queue->error} {$queue->cure}"][] = $name;
            }
            if ($queue->resumeCommand !== null) {
                $paused[$queue->resumeCommand][] = $name;
            }
        }
        foreach ($unmeasured as $why => $names) {
            $warnings[] = self::some($names) . " cannot be measured. {$why}";
        }
        foreach ($paused as $command => $names) {
            $warnings[] =
                self::some($names) . (count($names) === 1 ? ' is' : ' are') . " paused. To resume: {$command}";
        }
        if ($facts->maintenance === true) {
            $warnings[] = 'The application is in maintenance mode, so only workers started with --force take jobs. To end it: php artisan up';
        }
        foreach ($facts->listings as $listing) {
            $isExplained = $listing->state === 'failed' && $unmeasured !== [];
            if ($listing->reason !== null) {
                $warnings[] = $isExplained
                    ? "Queues of {$listing->connection} may be missing from this list."
                    : $listing->reason;
            }
        }
        foreach ($facts->unread as $fault) {
            $warnings[] = "{$fault->message} {$fault->cure}";
        }
        if ($facts->storeError !== null) {
            $warnings[] = "Workers are unknown. {$facts->storeError}";
        }

        return $warnings;
    }

    /** @param non-empty-list<string> $names */
    private static function some(array $names): string
    {
        return count($names) > 3
            ? "{$names[0]} and " . number_format(count($names) - 1) . ' other queues'
            : implode(', ', $names);
    }

    /** @return list<string> */
    private static function cells(QueueFact $queue, bool $isInMaintenance): array
    {
        $notes = array_filter([
            $queue->consumerGroup === null ? null : "group {$queue->consumerGroup}",
            $queue->paused === true ? 'paused' : null,
            $isInMaintenance ? 'maintenance mode' : null,
        ]);

        return [
            $queue->connection,
            $notes === [] ? $queue->queue : "{$queue->queue} (" . implode(', ', $notes) . ')',
            Figures::count($queue->pending),
            Figures::count($queue->delayed),
            Figures::count($queue->running),
            Figures::seconds($queue->oldestWaitSeconds),
            Figures::count($queue->workers),
        ];
    }
}
