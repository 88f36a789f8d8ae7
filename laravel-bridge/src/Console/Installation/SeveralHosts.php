<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

use Illuminate\Console\Command;
use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Recording\RollCall;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Servers\Unanswered;

/** Tells whoever installs on the default store that it covers one host, and names any other that has run workers. */
final readonly class SeveralHosts
{
    public function __construct(
        private StoreChoice $store,
        private RollCall $rollCall,
        private BoundedCache $cache,
    ) {}

    public function advise(Command $command): void
    {
        if ($this->store->driver() !== 'sqlite') {
            return;
        }
        $others = implode(', ', $this->otherHosts());
        $command->line('  The store is an SQLite file, which sees only the workers that share this storage folder.');
        if ($others !== '') {
            $command->warn(Terminal::text("  Workers of this application have also run on {$others}."));
        }
        $command->line('  If workers and the dashboard run on more than one host, give them all a shared store:');
        $command->line('  set QUEEN_MONITOR_STORE to redis, or to database on PostgreSQL or MySQL.');
        $command->newLine();
    }

    /** @return list<string> */
    private function otherHosts(): array
    {
        try {
            $answers = $this->cache->use(fn(Repository $cache): array => $this->rollCall->read($cache->getStore()));
        } catch (Unanswered) {
            return [];
        }
        $home = $this->rollCall->ofThisHost()['home'];
        $others = array_filter($answers, static fn(array $answer): bool => $answer['home'] !== $home);

        return array_values(array_unique(array_column($others, 'host')));
    }
}
