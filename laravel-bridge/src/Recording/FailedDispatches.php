<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Native\Requests\FailedDispatch;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;

/**
 * Notes of the dispatches that took a unique lock and queued no job. They lie in the cache, as the locks do, so a web
 * host needs neither the extension nor the monitor's store to leave one.
 */
final readonly class FailedDispatches
{
    private const KEEP_SECONDS = 31 * 86_400;

    public function __construct(
        private BoundedCache $cache,
    ) {}

    /**
     * @param array<array-key, array{class: string, connection: string, queue: string}> $notes By the lock's owner.
     * @throws Unanswered
     */
    public function note(array $notes): void
    {
        $this->cache->use(static function (Repository $cache) use ($notes): void {
            foreach ($notes as $owner => $note) {
                $cache->put(self::key((string) $owner), json_encode($note, JSON_THROW_ON_ERROR), self::KEEP_SECONDS);
            }
        });
    }

    /**
     * A note that cannot be read leaves its lock unsure.
     *
     * @param list<string> $owners
     * @return array<array-key, ?FailedDispatch> By owner.
     */
    public function of(array $owners, Budget $budget): array
    {
        $notes = [];
        foreach (array_chunk($owners, 200) as $at => $some) {
            $keys = array_map(self::key(...), $some);
            $texts = $at > 0 && $budget->isSpent() ? [] : $this->read($keys);
            foreach ($some as $place => $owner) {
                $text = $texts[$keys[$place]] ?? null;
                $note = is_string($text) ? json_decode($text, true) : null;
                $notes[$owner] = is_array($note) ? FailedDispatch::from($note) : null;
            }
        }

        return $notes;
    }

    /**
     * @param list<string> $keys
     * @return array<array-key, mixed>
     */
    private function read(array $keys): array
    {
        try {
            return $this->cache->use(static fn(Repository $cache): array => [...$cache->getMultiple($keys)]);
        } catch (Unanswered) {
            return [];
        }
    }

    /** The braces keep all in one slot of a Redis cluster, so that they can be read together. */
    private static function key(string $owner): string
    {
        return 'queen-monitor:{failed-dispatch}:' . sha1($owner);
    }
}
