<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\Providers\Source;
use QueenMonitor\Sources\FailedJobs\Selection;

/**
 * The failed jobs that running retries are about to take, which a discard leaves to them. A retry tells the store, and
 * also the cache: the store may be down, or be another on the host that discards.
 */
final class Claims
{
    private const REASON = 'A retry that is running is about to take it. The Actions page can stop that retry.';

    /** The most that one value in the store can hold. */
    private const MAX_BYTES = 40_000;

    private const CACHE_KEY = 'retry-claims';

    private const RENEWAL_SECONDS = 2;

    private const CACHED_SECONDS = 30;

    private const REREAD_SECONDS = 0.25;

    private ?string $storedUnder = null;

    private float $renewAt = 0.0;

    private float $rereadAt = 0.0;

    /** @var list<list<array{int, int}>> Each retry's runs, lowest first. */
    private array $claimed = [];

    public function __construct(
        private readonly BoundedCache $cache,
    ) {}

    /** Call it as often as is convenient, for as long as the retry runs. */
    public function hold(Entry $entry, Selection $selection): void
    {
        if (microtime(true) < $this->renewAt) {
            return;
        }
        $this->renewAt = microtime(true) + self::RENEWAL_SECONDS;
        $jobs = self::text($selection);
        if ($entry->id !== null && $entry->id !== $this->storedUnder) {
            $claim = static fn(): mixed => $entry->reports->claim(id: (string) $entry->id, jobs: $jobs);
            $this->storedUnder = rescue($claim, report: false) === null ? null : $entry->id;
        }
        $this->changeCached($jobs, [$entry->id, time() + self::CACHED_SECONDS]);
    }

    /** The store's claim ends with the action's entry. */
    public function release(Selection $selection): void
    {
        $this->changeCached(self::text($selection), null);
    }

    /**
     * @param list<FailedJob> $lot
     * @return array<string, string> Why each of them that is claimed must stay, by its row's id.
     */
    public function obstacles(Reports $reports, Source $source, array $lot): array
    {
        if ($lot !== [] && microtime(true) >= $this->rereadAt) {
            $this->claimed = array_map(self::sortedRuns(...), $this->read($reports));
            $this->rereadAt = microtime(true) + self::REREAD_SECONDS;
        }
        $obstacles = [];
        foreach ($this->claimed as $runs) {
            foreach ($lot as $job) {
                if (self::has($runs, $source->mark($job->row))) {
                    $obstacles[$job->row->id] = self::REASON;
                }
            }
        }

        return $obstacles;
    }

    /** @return list<string> */
    private function read(Reports $reports): array
    {
        $cached = $this->cached();
        try {
            $claims = $reports->claims()->claims;
            // The store knows at once of a retry that was killed, where the cache must wait for its claim to lapse.
            $cached = array_filter(
                $cached,
                static fn(array $own): bool => $own[0] === null || $reports->actions(id: $own[0])->actions === [],
            );
        } catch (Unavailable) {
            $claims = [];
        }

        return [...$claims, ...array_keys($cached)];
    }

    /** @return array<string, array{?string, int}> By their jobs: the action's id, and when the claim lapses. */
    private function cached(): array
    {
        /** @var array<string, array{?string, int}> $claims */
        $claims = (array) $this->cache->recall(self::CACHE_KEY);

        return array_filter($claims, static fn(array $claim): bool => $claim[1] >= time());
    }

    /**
     * Two retries may overwrite each other's change, which the next renewal mends.
     *
     * @param ?array{?string, int} $claim
     */
    private function changeCached(string $jobs, ?array $claim): void
    {
        $this->cache->keep(self::CACHE_KEY, array_filter([...$this->cached(), $jobs => $claim]), self::CACHED_SECONDS);
    }

    private static function text(Selection $selection): string
    {
        return (string) ($selection->bytes() > self::MAX_BYTES ? $selection->span() : $selection);
    }

    /** @return list<array{int, int}> */
    private static function sortedRuns(string $jobs): array
    {
        $runs = iterator_to_array(Selection::parse($jobs)->runs(), false);
        sort($runs);

        return $runs;
    }

    /** @param list<array{int, int}> $runs */
    private static function has(array $runs, int $mark): bool
    {
        for ([$from, $to] = [0, count($runs)]; $from < $to;) {
            $middle = intdiv($from + $to, 2);
            [$from, $to] = $runs[$middle][1] < $mark ? [$middle + 1, $to] : [$from, $middle];
        }

        return ($runs[$from][0] ?? PHP_INT_MAX) <= $mark;
    }
}
