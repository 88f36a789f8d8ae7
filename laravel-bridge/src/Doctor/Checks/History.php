<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\HistoryNotices;

/** Whether attempts can be found afterwards. */
final readonly class History implements Check
{
    public function __construct(
        private Settings $settings,
        private StoreChoice $store,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        // Other findings say why the extension cannot be asked, or that the one database is down.
        if (
            !$this->settings->bool('history.enabled')
            || $evidence->health() === null
            || $this->store->driver() === 'database' && $evidence->fleet() === null
        ) {
            return;
        }
        try {
            $coverage = $evidence->reports->history(limit: 1)->coverage;
        } catch (Unavailable $fault) {
            yield new Finding(
                'history',
                Level::Error,
                'The history cannot be read',
                $fault->cause,
                $fault->cure ?? 'Remove that cause and run queen:doctor again.',
            );

            return;
        }

        $missing = HistoryNotices::missing($coverage);
        yield $missing === []
            ? new Finding(
                'history',
                Level::Ok,
                'The history can be read',
                "{$this->store->historyInWords()}, with about " . Figures::bytes($coverage->bytes) . '.',
            )
            : new Finding(
                'history',
                $coverage->writeFault === null ? Level::Warning : Level::Error,
                'Attempts are missing from the history',
                implode(' ', array_slice($missing, 0, 3)),
                "Look for Queen Monitor's lines in that host's log, and see that it reaches the database and has room on its disk.",
            );
        if ($coverage->onlyHost !== null) {
            yield new Finding(
                'history_of_one_host',
                Level::Advice,
                'Search covers this host alone',
                "The counts are shared through {$this->store->driver()}, but each host keeps a history of its own.",
                'If workers run on other hosts, set QUEEN_MONITOR_DATABASE_CONNECTION to a PostgreSQL or MySQL connection.',
            );
        }
    }
}
