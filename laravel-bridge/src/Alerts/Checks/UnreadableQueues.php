<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Checks;

use Illuminate\Support\Str;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Alerts\Events\QueuesUnreadable;
use QueenMonitor\Alerts\Kind;
use QueenMonitor\Alerts\Notebook;
use QueenMonitor\Alerts\Observation;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

/**
 * Queues that cannot be measured. One incident for each connection, since a server takes all its queues down with it.
 *
 * @phpstan-import-type Row from \QueenMonitor\Queues\QueueReport
 */
final readonly class UnreadableQueues
{
    public function __construct(
        private Settings $settings,
    ) {}

    /** @param list<Row> $rows */
    public function observe(array $rows, Notebook $notebook): Observation
    {
        $limit = $this->settings->int('alerts.unreadable_seconds');
        if ($limit <= 0) {
            return Observation::unmeasured(Kind::UnreadableQueues);
        }

        $byConnection = [];
        foreach ($rows as $row) {
            if ($row['error'] !== null) {
                $byConnection[$row['connection']][] = $row;
            }
        }
        $seenFor = $notebook->secondsSeen('unreadable', array_keys($byConnection));
        $alerts = [];
        foreach ($byConnection as $connection => $unreadable) {
            if ($seenFor[$connection] >= $limit) {
                $alerts[] = self::alert($unreadable, $seenFor[$connection]);
            }
        }

        return new Observation(Kind::UnreadableQueues, $alerts);
    }

    /** @param non-empty-list<Row> $rows */
    private static function alert(array $rows, int $seconds): Alert
    {
        [$connection, $reason] = [$rows[0]['connection'], (string) $rows[0]['error']];
        $queues = array_values(array_unique(array_column($rows, 'queue')));
        [$names, $time] = [Str::limit(implode(', ', $queues), 300), Figures::seconds($seconds)];

        return new Alert(
            Kind::UnreadableQueues,
            $connection,
            "Queues of the {$connection} connection cannot be read",
            "{$reason}\nIt has been so for {$time}, on: {$names}.\n"
            . 'Their jobs may have stopped, and their waits raise no alert.',
            new QueuesUnreadable($connection, $queues, $reason, $seconds),
        );
    }
}
