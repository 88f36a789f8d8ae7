<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Answers\Diagnosis;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\HostLine;
use QueenMonitor\Native\Answers\StoreHealth;
use QueenMonitor\Native\Extension;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Wording\CapNotices;
use QueenMonitor\Wording\Figures;

/** The spool, the store, and whatever they have lost. */
final readonly class Storage implements Check
{
    private const MAX_SKEW_SECONDS = 30;

    public function __construct(
        private Extension $extension,
        private StoreChoice $store,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        if ($this->extension->problem() !== null) {
            return;
        }

        // First, because it publishes and folds, which is when losses come to light.
        $fleet = $evidence->fleet();
        $health = $evidence->health();
        if ($health === null) {
            yield $this->brokenStore('cannot be opened', $evidence->fault());

            return;
        }

        [$spool, $store] = [$health->spool, $health->store];
        yield $spool->fault === null
            ? new Finding(
                'spool',
                Level::Ok,
                'The spool is writable',
                "{$spool->folder} holds " . Figures::bytes($spool->bytes) . '.',
            )
            : new Finding(
                'spool',
                Level::Error,
                'The spool is not writable',
                $spool->fault,
                "Let the workers' and the web server's users write to {$spool->folder}, for instance through one group.",
            );

        if ($spool->moved !== null) {
            // With a shared store, the folder holds only what is on its way there.
            $level = $this->store->driver() === 'sqlite' ? Level::Warning : Level::Advice;
            yield new Finding(
                'spool_moved',
                $level,
                'The files are in a temporary folder',
                $spool->moved->cause,
                $spool->moved->cure,
            );
        }
        if ($spool->lockFault !== null) {
            yield new Finding(
                'spool_locks',
                Level::Warning,
                "The spool's locks do not hold",
                $spool->lockFault->cause,
                $spool->lockFault->cure,
            );
        }

        yield match (true) {
            $fleet === null || $store->readFault !== null => $this->brokenStore(
                'cannot be read',
                $store->readFault ?? $evidence->fault(),
            ),
            $store->writeFault !== null => $this->brokenStore('cannot be written', $store->writeFault),
            default => new Finding(
                'store',
                Level::Ok,
                'The store can be read and written',
                "{$this->store->driver()}, with {$store->series} series.",
            ),
        };

        yield from $this->losses([...$spool->damagedFiles, ...$store->damagedKeys], $fleet->dropped ?? 0);
        yield from $this->caps($store, $fleet);
        yield from $this->clocks($fleet->hosts ?? []);
    }

    private function brokenStore(string $how, ?Diagnosis $fault): Finding
    {
        $otherwise = $this->store->driver() === 'sqlite'
            ? 'Check QUEEN_MONITOR_STORE, and that this user may write to the SQLite file and its folder.'
            : 'Remove that cause and run queen:doctor again.';

        return new Finding(
            'store',
            Level::Error,
            "The store {$how}",
            (string) $fault?->cause,
            $fault?->cure ?: $otherwise,
        );
    }

    /**
     * @param list<string> $damaged
     * @return iterable<Finding>
     */
    private function losses(array $damaged, int $dropped): iterable
    {
        if ($damaged !== []) {
            yield new Finding(
                'damaged',
                Level::Warning,
                'Damaged data was set aside',
                'What these held is missing from the numbers: ' . implode(', ', array_slice($damaged, 0, 5)),
                'Check the disk. Delete them once you have no use for them.',
            );
        }
        if ($dropped > 0) {
            yield new Finding(
                'dropped',
                Level::Advice,
                'Some attempts were not counted',
                number_format($dropped)
                    . ' since counting began, because a disk or a spool was full or the store was away for days.',
                'If the figure still grows, free disk space on the workers and check that they reach the store.',
            );
        }
    }

    /** @return iterable<Finding> */
    private function caps(StoreHealth $store, ?Fleet $fleet): iterable
    {
        $pastCap = CapNotices::pastSeriesCap($store->attemptsWithoutQueue, $store->attemptsPastSeriesCap);
        if ($pastCap !== null) {
            yield new Finding(
                'series_cap',
                Level::Advice,
                'There are, or were, more series than the store keeps apart',
                $pastCap . ' ' . number_format($store->seriesRetired) . ' series have given up their place.',
                CapNotices::CURE . ' Then --queue="(other)" forgets these attempts, too.',
            );
        }
        if ($fleet?->queuesCapped === true) {
            yield new Finding(
                'queue_cap',
                Level::Advice,
                'More queues have been worked than can be remembered',
                'Those idle longest may be missing from the list of queues.',
                CapNotices::CURE,
            );
        }
        if ($fleet !== null && $fleet->behindSeconds !== null) {
            yield new Finding(
                'behind',
                Level::Warning,
                'The figures are behind',
                'What the hosts sent has waited ' . Figures::seconds($fleet->behindSeconds) . ' to be added up.',
                "Look for Queen Monitor's lines in the workers' logs, and check that the store takes writes.",
            );
        }
    }

    /**
     * @param list<HostLine> $hosts
     * @return iterable<Finding>
     */
    private function clocks(array $hosts): iterable
    {
        foreach ($hosts as $host) {
            $skew = $host->clockSkewSeconds;
            if (abs($skew) > self::MAX_SKEW_SECONDS) {
                yield new Finding(
                    'clock_skew',
                    Level::Warning,
                    "The clock of {$host->host} is off",
                    'It is '
                    . Figures::seconds(abs($skew))
                    . ($skew > 0 ? ' ahead of' : ' behind')
                    . " the store's, which distorts waits and delays.",
                    'Run NTP on both machines.',
                );
            }
        }
    }
}
