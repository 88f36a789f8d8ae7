<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Illuminate\Contracts\Cache\Repository;
use Illuminate\Queue\QueueManager;
use Illuminate\Queue\Worker;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Text\Shell;

/** The flags that `queue:pause` leaves in the default cache. Laravel's own methods read them with no timeout. */
final readonly class Pauses
{
    private const ALL_KEY = 'illuminate:queues:paused';

    private const KEYS_PER_CALL = 1000;

    /** @param array<string, mixed> $flags By key, those that are set. */
    private function __construct(
        private array $flags,
    ) {}

    /** Older Laravels cannot pause, and an application can tell its workers not to look. */
    public static function areObeyed(): bool
    {
        return (
            method_exists(QueueManager::class, 'isPaused')
            && (get_class_vars(Worker::class)['pausable'] ?? true) !== false
        );
    }

    /**
     * @param list<Target> $names
     * @throws Unanswered
     */
    public static function read(BoundedCache $cache, array $names): self
    {
        $keys = self::areObeyed() && $names !== []
            ? array_unique([self::ALL_KEY, ...array_map(self::key(...), $names)])
            : [];
        $flags = [];
        foreach (array_chunk($keys, self::KEYS_PER_CALL) as $some) {
            $flags += array_filter($cache->use(static fn(Repository $cache): array => [...$cache->getMultiple($some)]));
        }

        return new self($flags);
    }

    /**
     * A worker obeys only the pause of the name that it was started with.
     *
     * @param list<list<Target>> $pools For each pool of a queue's workers, the names that it may have been started with.
     * @return ?string Null if some pool is free to take jobs.
     */
    public function resumeCommand(array $pools): ?string
    {
        $isPaused = fn(Target $name): bool => array_key_exists(self::key($name), $this->flags);
        $paused = array_map(static fn(array $names): array => array_filter($names, $isPaused), $pools);
        $argument = static fn(Target $name): string => Shell::word("{$name->connection}:{$name->queue}");
        $arguments = [
            ...(array_key_exists(self::ALL_KEY, $this->flags) ? ['--all'] : []),
            ...array_map($argument, in_array([], $paused, true) ? [] : array_merge(...$paused)),
        ];

        return $arguments === []
            ? null
            : 'php artisan queue:resume ' . implode(' && php artisan queue:resume ', $arguments);
    }

    private static function key(Target $name): string
    {
        return "illuminate:queue:paused:{$name->connection}:{$name->queue}";
    }
}
