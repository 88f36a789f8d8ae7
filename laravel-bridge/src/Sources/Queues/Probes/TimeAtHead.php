<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Target;

/** Remembers which job is at the head of each Redis list: if it is there again, it has waited at least since then. */
final class TimeAtHead
{
    private const MEMORY_SECONDS = 7200;

    /** @var array<array-key, array{string, int}>|null By queue: the head, and when it was first seen. */
    private ?array $before = null;

    /** @var array<array-key, array{string, int}> */
    private array $seen = [];

    public function __construct(
        private readonly BoundedCache $cache,
    ) {}

    /** Null at the first sighting, and if the cache does not work. */
    public function seconds(Target $target, string $head, int $nowMs): ?int
    {
        /** @var array<array-key, array{string, int}> $before */
        $before = $this->before ?? (array) $this->cache->recall(self::key($target->connection));
        $this->before = $before;
        [$lastHead, $sinceMs] = $before[$target->queue] ?? [null, $nowMs];
        $this->seen[$target->queue] = [$head, $lastHead === $head ? $sinceMs : $nowMs];

        return $lastHead === $head ? max(0, intdiv($nowMs - $sinceMs, 1000)) : null;
    }

    /** Keeps the heads that were asked about, in one write, and forgets the rest. */
    public function save(string $connection): void
    {
        if ($this->seen !== []) {
            $this->cache->keep(self::key($connection), $this->seen, self::MEMORY_SECONDS);
        }
        [$this->before, $this->seen] = [null, []];
    }

    private static function key(string $connection): string
    {
        return 'heads:' . sha1($connection);
    }
}
