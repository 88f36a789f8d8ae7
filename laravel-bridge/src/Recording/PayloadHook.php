<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Container\Container as Application;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Queue\ShouldQueueAfterCommit;
use Illuminate\Database\DatabaseTransactionsManager;
use QueenMonitor\Recording\Tags\PayloadTags;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Version\ExtensionVersion;
use Throwable;

/**
 * The one hook of a dispatch. The extension gives the due time, the parent and the tags in one call, which is all that
 * most jobs need. What it cannot know without running PHP is added afterwards.
 */
final class PayloadHook
{
    // What the extension may do alone for a class.
    private const IS_TIMED = 1;
    private const IS_TAGGED_BY_MODELS = 2;
    private const NEEDS_NO_MORE_STAMP = 4;
    private const NEEDS_NO_TAGS = 8;

    // What it has left to do for one dispatch.
    private const LEFT_TIME = 1;
    private const LEFT_STAMP = 2;
    private const LEFT_TAGS = 4;

    private readonly bool $hasExtension;

    private readonly bool $isStamping;

    private readonly bool $isTagging;

    /** @var array<array-key, array<string, int>> By connection and class. */
    private array $kinds = [];

    /** These are made at the first dispatch, so that a request without one pays nothing. */
    private ?DispatchTime $time = null;

    private ?DispatchStamp $stamp = null;

    private ?PayloadTags $tags = null;

    public function __construct(
        Settings $settings,
        private readonly Container $container,
        private readonly Origins $origins,
    ) {
        $this->hasExtension = ExtensionVersion::fits();
        $this->isStamping = $settings->bool('counting');
        $this->isTagging = $this->hasExtension && $settings->bool('tags.enabled');
    }

    /**
     * @param array<string, mixed> $payload
     * @return array<string, mixed>
     */
    public function __invoke(mixed $connection, mixed $queue, array $payload): array
    {
        $members = $this->hasExtension
            ? \queen_monitor_stamp($payload, $this->kinds[(string) $connection] ?? [])
            : ['left' => self::LEFT_TIME | self::LEFT_STAMP];
        $members += $this->origins->stamp ?? $this->origins->stamp();

        return \array_key_exists('left', $members)
            ? $this->finish($members, (string) $connection, $queue, $payload)
            : $members;
    }

    /**
     * @param array<string, mixed> $members
     * @param array<string, mixed> $payload
     * @return array<string, mixed>
     */
    private function finish(array $members, string $connection, mixed $queue, array $payload): array
    {
        $left = (int) $members['left'];
        unset($members['left']);
        try {
            // A string job has no object, and its `data` is whatever the caller passed.
            $data = $payload['data'] ?? null;
            $job = \is_array($data) ? $data['command'] ?? null : null;
            $job = \is_object($job) && $job === ($data['commandName'] ?? null) ? $job : null;
            if ($this->isStamping && ($left & self::LEFT_TIME) !== 0 && !self::waitsForCommit($connection, $job)) {
                $members += ($this->time ??= new DispatchTime())->stamp();
            }
            if ($job === null) {
                return $members;
            }
            if ($this->isStamping && ($left & self::LEFT_STAMP) !== 0) {
                $members += ($this->stamp ??= new DispatchStamp())->of($job, $connection, $queue, $payload);
            }
            if ($this->isTagging && ($left & self::LEFT_TAGS) !== 0) {
                $members += $this->tags()->of($job, $connection, $payload['tags'] ?? null);
            }
            $this->kinds[$connection][$job::class] ??= $this->kindOf($job, $connection);

            return $members;
        } catch (Throwable) {
            // Such a job only has no wait, or no tags.
            return $members;
        }
    }

    private function kindOf(object $job, string $connection): int
    {
        // The extension would not see a property that only this method tells of.
        if (method_exists($job, '__isset')) {
            return 0;
        }

        return (
            ($this->isStamping && !self::isAfterCommit($connection, $job) ? self::IS_TIMED : 0)
            | ($this->isTagging && $this->tags()->areOfModelsAlone($job, $connection) ? self::IS_TAGGED_BY_MODELS : 0)
            | (DispatchStamp::isAlwaysNeededBy($job) ? 0 : self::NEEDS_NO_MORE_STAMP)
            | ($this->isTagging ? 0 : self::NEEDS_NO_TAGS)
        );
    }

    private function tags(): PayloadTags
    {
        return $this->tags ??= $this->container->make(PayloadTags::class);
    }

    /** Such a job is pushed when the transaction ends, which is not known yet. */
    private static function waitsForCommit(string $connection, ?object $job): bool
    {
        $container = Application::getInstance();
        $transactions = $container->resolved('db.transactions') ? $container->make('db.transactions') : null;

        return $transactions instanceof DatabaseTransactionsManager
        && $transactions->callbackApplicableTransactions()->isNotEmpty()
        && \boolval($job->afterCommit ?? self::isAfterCommit($connection, $job));
    }

    /** Unless the job itself says otherwise. */
    private static function isAfterCommit(string $connection, ?object $job): bool
    {
        return $job instanceof ShouldQueueAfterCommit
        || \boolval(Application::getInstance()->make(Repository::class)->get(
            "queue.connections.{$connection}.after_commit",
        ));
    }
}
