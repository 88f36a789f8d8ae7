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
use Illuminate\Contracts\Queue\ShouldBeUniqueUntilProcessing;
use Illuminate\Database\Connection;
use Illuminate\Database\Eloquent\ModelNotFoundException;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Queue\Attributes\UniqueFor;
use Illuminate\Queue\CallQueuedHandler;
use Illuminate\Support\Carbon;
use ReflectionMethod;
use ReflectionProperty;
use Throwable;

/** Takes a unique job's lock for its retry, as a dispatch does, or releases it. Laravel keeps no job of a batch unique. */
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
        $key = self::ownKey($payload);
        if ($key === null) {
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

    public static function mayHold(JobPayload $payload): bool
    {
        return $payload->commandName() === CallQueuedListener::class
        || is_subclass_of((string) $payload->commandName(), ShouldBeUnique::class);
    }

    /**
     * For a job that will never run. It is built only if its payload does not name its lock.
     *
     * @throws Throwable
     */
    public function releaseFor(JobPayload $payload): void
    {
        $owner = (string) self::context($payload, 'laravel_unique_job_lock_owner');
        // Such a job gave its lock up when it first ran, and another may have it now.
        $hasGivenItUp =
            (int) $payload->get('attempts') > 0
            && is_subclass_of((string) $payload->commandName(), ShouldBeUniqueUntilProcessing::class);
        if (!self::mayHold($payload) || $hasGivenItUp && $owner === '') {
            return;
        }
        $key = self::ownKey($payload);
        if ($key !== null) {
            $locks = self::provider($this->caches->store(self::context($payload, 'laravel_unique_job_cache_store')));
            $owner === '' ? $locks->lock($key)->forceRelease() : $locks->restoreLock($key, $owner)->release();

            return;
        }
        $handler = $this->container->make(CallQueuedHandler::class);
        $ask = static fn(string $method, mixed $argument): mixed => (new ReflectionMethod($handler, $method))->invoke(
            $handler,
            $argument,
        );
        try {
            $ask('ensureUniqueJobLockIsReleased', $ask('getCommand', $payload->get('data')));
        } catch (ModelNotFoundException) {
            // No worker could name its lock either. queen:locks finds it.
            return;
        }
    }

    /** The key that its dispatch has left in its context. A job that a unique one dispatched has inherited that one's. */
    private static function ownKey(JobPayload $payload): ?string
    {
        [$class, $key] = [(string) $payload->commandName(), self::context($payload, 'laravel_unique_job_key')];
        $ownNames = [$class, hash('xxh128', (string) $payload->text('displayName'))];
        $isOwn =
            $key !== null
            && is_subclass_of($class, ShouldBeUnique::class)
            && $payload->text('data', 'batchId') === null
            && in_array(explode(':', $key)[1] ?? null, $ownNames, true);

        return $isOwn ? $key : null;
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
