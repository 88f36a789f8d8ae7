<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;

/** The cache keys by which the official client throttles long waits, shared so that a host still running it adds none. */
final readonly class OfficialThrottle
{
    private const OURS = 'queen-monitor';

    /** Well under the number of values that any database allows in one statement. */
    private const KEYS_PER_CALL = 250;

    public function __construct(
        private BoundedCache $cache,
        private Settings $settings,
    ) {}

    /**
     * @param list<QueueFact> $queues
     * @return list<array{string, string, ?string}> The queues whose long wait that client has just told of.
     */
    public function told(array $queues): array
    {
        $names = [];
        foreach ($queues as $queue) {
            if ((int) $queue->oldestWaitSeconds > 0) {
                $name = [$queue->connection, $queue->queue, $queue->consumerGroup];
                $names[self::key($name)] = $name;
            }
        }
        $holders = [];
        $this->inChunks(array_keys($names), static function (Repository $cache, array $keys) use (&$holders): void {
            $holders += [...$cache->getMultiple($keys)];
        });
        $theirs = array_filter(
            $holders,
            static fn(mixed $holder): bool => !in_array($holder, [self::OURS, null], true),
        );

        return array_values(array_intersect_key($names, $theirs));
    }

    /** @param list<AlertMessage> $messages */
    public function take(array $messages): void
    {
        $keys = [];
        foreach ($messages as $message) {
            if ($message->route === 'event' && $message->kind === Kind::LongWait->value) {
                $keys[] = self::key((array) $message->event);
            }
        }
        $this->inChunks($keys, function (Repository $cache, array $keys): void {
            $cache->setMultiple(array_fill_keys($keys, self::OURS), $this->seconds());
        });
    }

    /**
     * @param list<string> $keys
     * @param Closure(Repository, list<string>): void $call
     */
    private function inChunks(array $keys, Closure $call): void
    {
        foreach ($this->seconds() > 0 ? array_chunk($keys, self::KEYS_PER_CALL) : [] as $chunk) {
            try {
                $this->cache->use(static fn(Repository $cache) => $call($cache, $chunk));
            } catch (Unanswered) {
                // That client cannot throttle without the cache either.
                return;
            }
        }
    }

    private function seconds(): int
    {
        return $this->settings->seconds('notifications.throttle_minutes');
    }

    /** @param array<array-key, mixed> $name It begins with the connection, the queue and the consumer group. */
    private static function key(array $name): string
    {
        return 'queen:long-wait:' . sha1(implode("\0", array_map(strval(...), array_slice($name, 0, 3))));
    }
}
