<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Closure;
use Illuminate\Contracts\Redis\Factory;
use Illuminate\Queue\LuaScripts;
use Illuminate\Queue\RedisQueue;
use Illuminate\Redis\Connections\Connection;
use ReflectionMethod;
use ReflectionProperty;
use RuntimeException;

/**
 * Makes a retry on one Redis queue connection happen once. It stands between Laravel's driver and its connection, and
 * adds to the driver's script a mark for the failure that is being retried. A mark goes with the next push after its
 * failed record has gone, so it takes no call of its own.
 */
final class MarkedPushes implements Factory
{
    private const SCRIPT = <<<'LUA'
        local at = redis.call('hget', KEYS[3], ARGV[2])
        if at then return at end
        local function push()
        %s
        end
        push()
        redis.call('hset', KEYS[3], ARGV[2], ARGV[3])
        redis.call('hdel', KEYS[3], ARGV[4])
        redis.call('expire', KEYS[3], 30 * 86400)
        return 'pushed'
        LUA;

    private readonly Factory $redis;

    private readonly ReflectionProperty $factory;

    /** @var array{string, string}|null The key and the mark of the last push that was tried. */
    private ?array $last = null;

    /** @var array<string, string> By key, a mark that is no longer needed. */
    private array $spent = [];

    private ?string $failure = null;

    private int $startedAt = 0;

    private function __construct(
        private readonly RedisQueue $queue,
    ) {
        $this->redis = $queue->getRedis();
        $this->factory = new ReflectionProperty(RedisQueue::class, 'redis');
    }

    /** Null for any driver but Laravel's Redis and Horizon's, as another may push in a way of its own. */
    public static function on(object $queue): ?self
    {
        $known = [RedisQueue::class, 'Laravel\Horizon\RedisQueue'];
        $isKnown = static fn(string $method): bool => in_array(
            (new ReflectionMethod($queue, $method))->class,
            $known,
            true,
        );

        return $queue instanceof RedisQueue && $isKnown('pushRaw') && $isKnown('getConnection')
            ? new self($queue)
            : null;
    }

    /**
     * @param Closure(): void $push Calls the driver's `pushRaw()`.
     * @throws AlreadyPushed
     */
    public function during(string $failure, int $startedAt, Closure $push): void
    {
        [$this->failure, $this->startedAt] = [$failure, $startedAt];
        $this->factory->setValue($this->queue, $this);
        try {
            $push();
        } finally {
            $this->factory->setValue($this->queue, $this->redis);
        }
    }

    /** The last push's mark is no longer needed. */
    public function settle(bool $isUrgent): void
    {
        if ($this->last === null) {
            return;
        }
        [[$key, $mark], $this->last] = [$this->last, null];
        if ($isUrgent) {
            $this->queue->getConnection()->command('hdel', [$key, $mark]);
        } else {
            $this->spent[$key] = $mark;
        }
    }

    /** @param \UnitEnum|string|null $name */
    public function connection(mixed $name = null): Connection
    {
        return new ScriptedConnection($this->redis->connection($name), $this->run(...));
    }

    /**
     * @param list<mixed> $arguments
     * @throws AlreadyPushed
     */
    private function run(Connection $redis, string $script, int $keys, array $arguments): mixed
    {
        /** @var callable(string, int, mixed...): mixed $eval Laravel gives both clients this signature. */
        $eval = [$redis, 'eval'];
        if ($this->failure === null || $script !== LuaScripts::push() || $keys !== 2 || count($arguments) !== 3) {
            return $eval($script, $keys, ...$arguments);
        }
        [$list, $notify, $payload] = $arguments;
        // With the list's name it has its hash tag, and so its slot in a cluster.
        [$key, $mark, $this->failure] = ['queen-monitor:retried:' . (string) $list, $this->failure, null];
        $this->last = [$key, $mark];
        $answer = $eval(
            sprintf(self::SCRIPT, $script),
            3,
            $list,
            $notify,
            $key,
            $payload,
            $mark,
            $this->startedAt,
            $this->spent[$key] ?? '',
        );

        return match (true) {
            $answer === 'pushed' => null,
            is_numeric($answer) => throw new AlreadyPushed((int) $answer),
            // For most errors phpredis returns false, which Laravel's driver would take for a success.
            default => throw new RuntimeException((string) $redis->getLastError()),
        };
    }
}
