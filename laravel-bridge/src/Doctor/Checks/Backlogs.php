<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Alerts\Checks\QueueChecks;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Queues\Connections;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Queues\Thresholds;
use QueenMonitor\Text\Figures;

/**
 * Queues that cannot be reached, that nobody serves, or that starve behind another.
 *
 * @phpstan-import-type Row from QueueReport
 */
final readonly class Backlogs implements Check
{
    public function __construct(
        private QueueReport $queues,
        private Connections $connections,
        private Thresholds $thresholds,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        $rows = $this->queues->measure($evidence->report('fleet'), $evidence->reports);
        foreach ($rows as $row) {
            $name = QueueChecks::subject($row);
            $start = QueueChecks::workerCommand($row);

            if ($row['error'] !== null) {
                yield new Finding(
                    'queue_unreachable',
                    Level::Error,
                    "{$name} cannot be measured",
                    $row['error'],
                    'Check that connection in config/queue.php, and that its server is up.',
                );
            } elseif ((int) $row['pending'] > 0 && $row['workers'] === 0) {
                yield new Finding(
                    'queue_unserved',
                    $this->isLate($row) ? Level::Error : Level::Warning,
                    "No worker serves {$name}",
                    self::backlog($row),
                    "Start one: {$start}",
                );
            } elseif ((int) $row['pending'] > 0 && $this->isLate($row)) {
                $ahead = $this->busyQueuesAhead($row, $rows, $evidence);
                if ($ahead !== []) {
                    yield new Finding(
                        'queue_starved',
                        Level::Warning,
                        "{$name} is starving",
                        self::backlog($row)
                        . ' Each of its workers first takes jobs from: '
                        . implode(', ', $ahead)
                        . '.',
                        "Give it a worker of its own: {$start}",
                    );
                }
            }
        }
    }

    /**
     * @param Row $row
     * @param list<Row> $rows
     * @return list<string> Empty if any of its workers has nothing to do before it.
     */
    private function busyQueuesAhead(array $row, array $rows, Evidence $evidence): array
    {
        $isBusy = static fn(array $other): bool => (
            $other['connection'] === $row['connection']
            && ((int) $other['pending'] > 0 || (int) $other['running'] > 0)
        );
        $busy = array_column(array_filter($rows, $isBusy), 'queue');

        $ahead = [];
        foreach ($evidence->workers() as $worker) {
            $place = array_search($row['queue'], $worker->queues, true);
            if ($place === false || $this->connections->source($worker->connection) !== $row['connection']) {
                continue;
            }
            $before = array_intersect(array_slice($worker->queues, 0, $place), $busy);
            if ($before === []) {
                return [];
            }
            array_push($ahead, ...$before);
        }

        return array_values(array_unique($ahead));
    }

    /** @param Row $row */
    private function isLate(array $row): bool
    {
        $threshold = $this->thresholds->despiteFaults($row['connection'], $row['queue']);

        return $threshold !== null && ($row['oldest_wait_seconds'] ?? 0) >= $threshold;
    }

    /** @param Row $row */
    private static function backlog(array $row): string
    {
        $wait = $row['oldest_wait_seconds'];

        return (
            number_format((int) $row['pending'])
            . ' pending'
            . ($wait === null ? '.' : ', the oldest for ' . Figures::seconds($wait) . '.')
        );
    }
}
