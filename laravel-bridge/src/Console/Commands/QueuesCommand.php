<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Support\Arr;
use QueenMonitor\Alerts\QueueStates;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\Condition;
use QueenMonitor\Native\Answers\QueueThen;
use QueenMonitor\Native\Answers\Stale;
use QueenMonitor\Native\Reports;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Sources\Past\Moment;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;
use QueenMonitor\Wording\BacklogWords;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\SightNotices;

final class QueuesCommand extends ReportCommand
{
    private const CAUSES_SHOWN = 10;

    protected $signature = 'queen:queues' . self::AT . '
        {--json : Print JSON}';

    protected $description = 'Show the backlog, oldest wait and workers of each queue';

    private QueueFacts $facts;

    /** @var list<Condition> In the order of the queues. */
    private array $conditions = [];

    private ?Stale $stale = null;
    private ?Moment $moment = null;

    /** The backlog is in the queues themselves, so it is worth showing while the store is down. */
    protected function report(Reports $reports): array
    {
        // A server that is down may come back. A missing extension or a wrong setting needs mending first.
        $this->laravel->make(ExtensionSettings::class)->apply();
        $this->moment = $this->moment($reports);
        if ($this->moment !== null) {
            return $this->reportOf($this->moment);
        }
        $facts = $this->laravel->make(QueueReport::class)->gather($reports);
        $sight = $this->laravel->make(Coverage::class)->of($reports, queues: $facts->queues);
        $this->sight = SightNotices::ofThePresent($sight);
        $this->facts = $facts->seenAs($sight);
        $this->conditions = $this->laravel->make(QueueStates::class)->conditions($reports, $facts, $sight);
        $judged = fn(QueueFact $queue, int $at): array => [
            ...$queue->jsonSerialize(),
            'condition' => $this->conditions[$at],
        ];
        [$report, $this->stale] = [$this->facts->jsonSerialize(), null];
        $report['queues'] = array_map($judged, $this->facts->queues, array_keys($this->facts->queues));
        if ($this->facts->storeError === null) {
            unset($report['store_error']);
            $this->stale = $reports->fleet()->stale;
        }

        return $this->stale === null ? $report : [...$report, 'stale' => $this->stale];
    }

    /** @return array<string, mixed> */
    private function reportOf(Moment $moment): array
    {
        $queues = $moment->report->queues;
        [$this->facts, $this->stale] = [
            new QueueFacts(array_map(Moment::fact(...), $queues), [], null, [], null, []),
            null,
        ];
        $this->conditions = array_map(static fn(QueueThen $own): Condition => $own->backlog->condition, $queues);
        $line = static fn(QueueThen $own): array => [
            ...Moment::fact($own)->jsonSerialize(),
            'condition' => $own->backlog->condition,
            'source' => $own->source,
        ];

        return [
            ...Arr::except($this->facts->jsonSerialize(), 'store_error'),
            'queues' => array_map($line, $queues),
            'moment' => $moment,
        ];
    }

    protected function show(array $report): void
    {
        $facts = $this->facts;
        $this->say($this->moment === null ? null : "At {$this->moment->time->words}:");
        if ($facts->queues !== []) {
            $hidden = array_filter(array_column($facts->queues, 'held')) === [] ? ['Held' => ''] : [];
            $rows = array_map(self::cells(...), $facts->queues, $this->conditions);
            $this->tabulate(array_map(static fn(array $row): array => array_diff_key($row, $hidden), $rows));
            $this->showCauses();
        } elseif ($facts->configurationErrors === [] && $facts->storeError === null) {
            $this->line(
                $this->moment === null
                    ? 'No queue is in use: the default connection holds no jobs, and no worker has run.'
                    : 'No job or worker of that time is on record.',
            );
        }
        if ($this->moment !== null) {
            $this->say(...array_unique(array_map(BacklogWords::source(...), $this->moment->report->queues)));
            $this->warnOf(...$this->moment->notes(), ...$this->moment->notesOfQueues());
        }
        foreach ($facts->configurationErrors as $fault) {
            $this->error(Terminal::text("{$fault->message} {$fault->cure}"));
        }
        foreach (array_unique(self::warnings($facts)) as $warning) {
            $this->warn(Terminal::text(trim($warning)));
        }
        $this->warnOf($this->stale === null ? null : "{$this->stale->message} {$this->stale->cure}");
    }

    /** Queues of which the same is said are named together. Those that cannot be measured are among the warnings. */
    private function showCauses(): void
    {
        [$conditions, $names] = [[], []];
        foreach ($this->conditions as $at => $condition) {
            if (!in_array($condition->cause, [null, 'unreadable'], true)) {
                $key = "{$condition->label}\0{$condition->message}\0{$condition->cure}";
                [$conditions[$key], $names[$key][]] = [$condition, $this->facts->queues[$at]->name()];
            }
        }
        foreach (array_slice($names, 0, self::CAUSES_SHOWN) as $key => $own) {
            FindingList::showCondition($this, self::some($own), $conditions[$key]);
        }
        if (count($names) > self::CAUSES_SHOWN) {
            $this->line('And ' . number_format(count($names) - self::CAUSES_SHOWN) . ' more. --json gives them all.');
        }
    }

    /** @return list<string> */
    private static function warnings(QueueFacts $facts): array
    {
        [$warnings, $unmeasured] = [[], []];
        foreach ($facts->queues as $queue) {
            $name = "{$queue->connection}:{$queue->queue}";
            if ($queue->error !== null) {
                $unmeasured["{$queue->error} {$queue->cure}"][] = $name;
            }
        }
        foreach ($unmeasured as $why => $names) {
            $warnings[] = self::some($names) . " cannot be measured. {$why}";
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

    /** @return array<string, string> */
    private static function cells(QueueFact $queue, Condition $condition): array
    {
        return [
            'Connection' => $queue->connection,
            'Queue' => $queue->queue . ($queue->consumerGroup === null ? '' : " (group {$queue->consumerGroup})"),
            'State' => $condition->label,
            'Pending' => Figures::count($queue->pending),
            'Delayed' => Figures::count($queue->delayed),
            'Held' => Figures::count($queue->held ?? 0),
            'Running' => Figures::count($queue->running),
            'Oldest wait' => Figures::seconds($queue->oldestWaitSeconds),
            'Workers' => Figures::count($queue->workers),
        ];
    }
}
