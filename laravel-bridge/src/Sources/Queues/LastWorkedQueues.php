<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Cache\FileStore;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Target;
use QueenMonitor\Settings\HostCache;

/**
 * A copy of the store's list of worked queues, for when the store is down. It is kept on this host, as the cache may be
 * down with the store, and in the cache, as this host may be new. Each reading replaces it, so it forgets what the store does.
 */
final readonly class LastWorkedQueues
{
    private const KEY = 'worked-queues';

    private const KEEP_SECONDS = 2 * 86_400;

    private const REWRITE_SECONDS = 3600;

    private FileStore $disk;

    public function __construct(
        private BoundedCache $cache,
    ) {
        $this->disk = HostCache::store();
    }

    /** @param list<Target> $queues */
    public function keep(array $queues): void
    {
        $names = array_map(static fn(Target $queue): array => [$queue->connection, $queue->queue], $queues);
        $kept = $this->onDisk();
        if (
            $names === ($kept['names'] ?? [])
            && ($names === [] || (int) $kept['at'] > (time() - self::REWRITE_SECONDS))
        ) {
            return;
        }
        $copy = ['names' => $names, 'at' => time()];
        $this->cache->keep(self::KEY, $copy, self::KEEP_SECONDS);
        // The disk may refuse, as the web server's user and the scheduler's can differ. The cache then has it.
        rescue(fn(): bool => $this->disk->put(self::KEY, $copy, self::KEEP_SECONDS), report: false);
    }

    /** @return list<Target> */
    public function recall(): array
    {
        [$here, $shared] = [$this->onDisk(), (array) $this->cache->recall(self::KEY)];
        /** @var list<array{string, string}> $names */
        $names = ((int) ($shared['at'] ?? 0) > (int) ($here['at'] ?? 0) ? $shared : $here)['names'] ?? [];

        return array_map(static fn(array $name): Target => new Target(...$name), $names);
    }

    /** @return array<array-key, mixed> */
    private function onDisk(): array
    {
        return (array) rescue(fn(): mixed => $this->disk->get(self::KEY), report: false);
    }
}
