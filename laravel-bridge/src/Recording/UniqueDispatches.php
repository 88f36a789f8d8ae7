<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Container\Container;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Queue\Events\JobQueued;
use Illuminate\Queue\Events\Looping;
use Illuminate\Support\Str;
use QueenMonitor\Servers\Connections;
use Throwable;
use WeakReference;

/**
 * Follows each unique job of this process from its lock to its queue. Laravel keeps the lock of a dispatch that fails,
 * and raises no event. Only such a dispatch is written anywhere.
 */
final class UniqueDispatches
{
    private const MAX = 5000;

    /** Those that are known to raise `JobQueued`. */
    private const DRIVERS = ['database', 'redis', 'sqs', 'beanstalkd'];

    /** @var array<string, array{WeakReference<object>, string, string, string}> By owner: the job, its class, connection and queue. */
    private array $unqueued = [];

    /** @var array<string, bool> By connection. */
    private array $isFollowed = [];

    private ?int $pid = null;

    /** @return array<string, string> For the payload: the lock's owner, which is empty if this dispatch took no lock. */
    public function begin(object $job, mixed $connection, mixed $queue): array
    {
        $owner = self::ownerOf($job);
        if ($owner === null || $owner === '') {
            return $owner === '' && $job instanceof ShouldBeUnique ? ['queenLock' => ''] : [];
        }
        // A failover comes here once for each connection that it tries.
        unset($this->unqueued[$owner]);
        $connection = (string) $connection;
        if (($this->isFollowed[$connection] ??= $this->follow($connection)) && \count($this->unqueued) < self::MAX) {
            $class = $job instanceof CallQueuedListener ? $job->class : $job::class;
            $this->unqueued[$owner] = [WeakReference::create($job), $class, $connection, (string) $queue];
        }

        return ['queenLock' => $owner];
    }

    /** Null on a Laravel that does not tell a job its lock's owner. */
    private static function ownerOf(mixed $job): ?string
    {
        $isUnique = $job instanceof ShouldBeUnique || $job instanceof CallQueuedListener;
        $owner = $isUnique && property_exists($job, 'uniqueLockOwner') ? $job->uniqueLockOwner ?? null : null;

        return \is_string($owner) ? $owner : null;
    }

    private function follow(string $connection): bool
    {
        $container = Container::getInstance();
        $connections = $container->make(Connections::class);
        $isFollowed = in_array($connections->driver($connection), self::DRIVERS, true);
        foreach ($connections->names() as $name) {
            // A failover to the `background` driver hands the job to another process, unheard.
            $members = $connections->destinations($name);
            $isFollowed =
                $isFollowed
                && !(
                    in_array($connection, $members, true)
                    && in_array('background', array_map($connections->driver(...), $members), true)
                );
        }
        if ($isFollowed && $this->pid === null) {
            $this->pid = (int) getmypid();
            $events = $container->make(Dispatcher::class);
            $events->listen(JobQueued::class, function (JobQueued $event): void {
                if ($this->unqueued !== []) {
                    unset($this->unqueued[self::ownerOf($event->job) ?? '']);
                }
            });
            // A job that is still in memory may wait for a transaction.
            $events->listen(Looping::class, function (): void {
                if ($this->unqueued !== []) {
                    $this->note(array_filter($this->unqueued, static fn(array $own): bool => $own[0]->get() === null));
                }
            });
            register_shutdown_function(fn() => $this->note($this->unqueued));
        }

        return $isFollowed;
    }

    /** @param array<string, array{WeakReference<object>, string, string, string}> $failed */
    private function note(array $failed): void
    {
        $this->unqueued = array_diff_key($this->unqueued, $failed);
        // A forked child inherits jobs that its parent may yet queue.
        if ($failed === [] || $this->pid !== getmypid()) {
            return;
        }
        try {
            $container = Container::getInstance();
            [$connections, $notes] = [$container->make(Connections::class), []];
            foreach ($failed as $owner => [, $class, $connection, $queue]) {
                // The Redis driver gives a payload hook its key, and SQS may give a URL.
                $queue = $connections->driver($connection) === 'redis' ? Str::chopStart($queue, 'queues:') : $queue;
                $queue = $connections->queueName($connection, $queue);
                $notes[$owner] = ['class' => $class, 'connection' => $connection, 'queue' => $queue];
            }
            $container->make(FailedDispatches::class)->note($notes);
        } catch (Throwable) {
            // Without its note the lock is still found, later and as unsure.
            return;
        }
    }
}
