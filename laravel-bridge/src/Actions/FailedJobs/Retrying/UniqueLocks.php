<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Illuminate\Bus\UniqueLock;
use Illuminate\Cache\DatabaseLock;
use Illuminate\Cache\FileLock;
use Illuminate\Cache\RedisLock;
use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Cache\Lock;
use Illuminate\Contracts\Cache\LockProvider;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Database\Connection;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Queue\Attributes\UniqueFor;
use Illuminate\Support\Carbon;
use ReflectionMethod;
use ReflectionProperty;
use Throwable;

/** Takes a unique job's lock for its retry, as a dispatch does. Laravel keeps no job of a batch unique. */
final class UniqueLocks
{
    private const HELD = 'It is unique, and another job has its lock. Retry it once that has run, or see queen:locks.';

    /** @var array<string, string> In a preview, the id of the row that would get each lock. */
    private array $promised = [];

    private bool $isCacheUp = true;

    public function __construct(
        private readonly Container $container,
        private readonly Factory $caches,
    ) {}

    /**
     * @return ?Lock Null if the job needs none.
     * @throws NotRetryable
     */
    public function take(?object $job): ?Lock
    {
        $isUnique = $job instanceof CallQueuedListener ? $job->shouldBeUnique ?? false : $job instanceof ShouldBeUnique;
        if ($job === null || !$isUnique || method_exists($job, 'withBatchId') && ($job->batchId ?? null) !== null) {
            return null;
        }
        try {
            $lock = $this->lockOf($job);
            self::dropIfExpired($lock);
            // A database's lock can be taken twice by one owner.
            $isOurs = !self::isHeld($lock) && $lock->get() === true;
        } catch (Throwable $fault) {
            throw NotRetryable::thrownBy('Taking its unique lock', $fault);
        }

        return $isOurs ? $lock : throw new NotRetryable(self::HELD);
    }

    /** For a job that was not pushed after all. If the cache is down, `queen:locks` finds the lock later. */
    public function free(?Lock $lock): void
    {
        if ($lock !== null) {
            rescue($lock->release(...), report: false);
        }
    }

    /**
     * For a preview: checks the lock by the key that a dispatch leaves in the job's context.
     *
     * @throws NotRetryable
     */
    public function foresee(string $rowId, JobPayload $payload): void
    {
        [$class, $key] = [(string) $payload->commandName(), self::context($payload, 'laravel_unique_job_key')];
        if (
            $key === null
            || !in_array(ShouldBeUnique::class, class_exists($class) ? (class_implements($class) ?: []) : [], true)
            || $payload->text('data', 'batchId') !== null
        ) {
            return;
        }
        // A job that a unique one dispatched has inherited that one's key.
        $ownNames = [$class, hash('xxh128', (string) $payload->text('displayName'))];
        if (!in_array(explode(':', $key)[1] ?? null, $ownNames, true)) {
            return;
        }
        $store = self::context($payload, 'laravel_unique_job_cache_store');
        try {
            $isHeld = $this->isCacheUp && self::isHeld(self::provider($this->caches->store($store))->lock($key));
        } catch (Throwable) {
            // The retry itself will say so, and the preview does not wait for it again.
            $this->isCacheUp = false;

            return;
        }
        if ($isHeld || ($this->promised[hash('xxh128', "{$store}|{$key}", true)] ??= $rowId) !== $rowId) {
            throw new NotRetryable(self::HELD);
        }
    }

    /** The lock has the owner that the job names, since the job will release no other. */
    private function lockOf(object $job): Lock
    {
        $default = $this->container->make(Repository::class);
        /** @var Repository $cache */
        $cache = (method_exists($job, 'uniqueVia') ? $job->uniqueVia() : null) ?? $default;
        $laravels = new UniqueLock($default);
        // Which of these are public, or there at all, differs between Laravel's versions.
        $ask = static fn(string $method, mixed ...$arguments): mixed => (new ReflectionMethod(
            $laravels,
            $method,
        ))->invoke($laravels, ...$arguments);
        $seconds = match (true) {
            method_exists($job, 'uniqueFor') => $job->uniqueFor(),
            method_exists($laravels, 'getAttributeValue') => $ask(
                'getAttributeValue',
                $job,
                UniqueFor::class,
                'uniqueFor',
            ),
            default => $job->uniqueFor ?? 0,
        };
        $owner = (string) ($job->uniqueLockOwner ?? '');

        return self::provider($cache)
            ->lock((string) $ask('getKey', $job), (int) $seconds, $owner === '' ? null : $owner);
    }

    /** Laravel takes an expired row over after a failed insert, which on PostgreSQL would end our transaction. */
    private static function dropIfExpired(Lock $lock): void
    {
        if ($lock instanceof DatabaseLock) {
            $own = static fn(string $name): mixed => (new ReflectionProperty($lock, $name))->getValue($lock);
            /** @var Connection $database */
            $database = $own('connection');
            $database
                ->table((string) $own('table'))
                ->where('key', $own('name'))
                ->where('expiration', '<=', Carbon::now()->getTimestamp())
                ->delete();
        }
    }

    /** Other stores answer for an absent lock in ways of their own, and none lets an owner take one twice. */
    private static function isHeld(Lock $lock): bool
    {
        return ($lock instanceof DatabaseLock || $lock instanceof RedisLock || $lock instanceof FileLock)
        && !$lock->isOwnedBy(null);
    }

    private static function provider(Repository $cache): LockProvider
    {
        /** @var LockProvider */
        return $cache->getStore();
    }

    private static function context(JobPayload $payload, string $name): ?string
    {
        $found = [];
        $serialised = (string) $payload->text('illuminate:log:context', 'hidden', $name);

        return preg_match('/^s:\d+:"(.+)";$/sD', $serialised, $found) === 1 ? $found[1] : null;
    }
}
