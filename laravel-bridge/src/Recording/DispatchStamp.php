<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use DateInterval;
use DateTimeInterface;
use Illuminate\Container\Container;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Contracts\Queue\ShouldQueueAfterCommit;
use Illuminate\Database\DatabaseTransactionsManager;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Queue\CallQueuedClosure;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Support\Carbon;
use QueenMonitor\Version\ExtensionVersion;
use Throwable;

/**
 * Adds a job's due time, class, parent, chain and lock to its payload. Times are in milliseconds, as Redis keeps 14
 * digits of a number.
 */
final class DispatchStamp
{
    /** Enough stack frames to reach the driver's `push()` or `later()` call from this hook. */
    private const MAX_FRAMES = 12;

    /** How deep that call lay last time. Each frame costs, and an application dispatches the same way again and again. */
    private int $depth = 1;

    private ?UniqueDispatches $unique = null;

    private ?ClosurePlace $closures = null;

    private readonly bool $hasExtension;

    public function __construct()
    {
        $this->hasExtension = ExtensionVersion::fits();
    }

    /**
     * @param array<array-key, mixed> $payload
     * @return array<string, int|string>
     */
    public function __invoke(mixed $connection, mixed $queue, array $payload): array
    {
        try {
            $job = \is_array($payload['data'] ?? null) ? $payload['data']['command'] ?? null : null;
            $stamp = self::waitsForCommit($connection, $job) ? [] : $this->time();
            if (
                $job instanceof CallQueuedClosure
                || $job instanceof CallQueuedListener
                || \is_object($job) && ($job->batchId ?? null) !== null
            ) {
                $stamp += array_filter(['queenClosure' => ($this->closures ??= new ClosurePlace())->of($job)]);
            }
            if ($job instanceof ShouldBeUnique || $job instanceof CallQueuedListener) {
                $stamp += ($this->unique ??= new UniqueDispatches())->begin($job, $connection, $queue);
            }
            if (\is_object($job)) {
                $stamp += ChainStamp::of($job, \array_key_exists('batchId', (array) $payload['data']));
            }
            $wrapped = \is_object($job) ? CarriedClass::of($job, $payload['displayName'] ?? null) : null;
            $parent = $this->hasExtension ? \queen_monitor_running_job() : null;

            return (
                $wrapped === null && $parent === null
                    ? $stamp
                    : [...$stamp, ...array_filter(['queenClass' => $wrapped, 'queenParent' => $parent])]
            );
        } catch (Throwable) {
            // An unstamped job only has no wait.
            return [];
        }
    }

    /** `queue:retry` pushes the old payload again, and would make the job look as if it had waited all along. */
    public static function restamp(JobRetryRequested $event): void
    {
        if (is_string($event->job->payload ?? null)) {
            // Only the last match is our stamp: a string job's own data comes earlier, and could hold anything.
            $event->job->payload =
                preg_replace(
                    '/"queen(?:Due|Queued|Retried)At":\d+(?!.*"queen(?:Due|Queued|Retried)At":\d)/s',
                    '"queenRetriedAt":' . self::now(),
                    $event->job->payload,
                ) ?? $event->job->payload;
        }
    }

    /**
     * No hook is told the delay, so it is read from the driver's own call. The payload's `delay`, which the extension
     * adds to a time of dispatch, is missing before Laravel 12.11 and null under Horizon.
     *
     * @return array<string, int>
     */
    private function time(): array
    {
        /** @var list<array{function: string}> $frames */
        $frames = \debug_backtrace(\DEBUG_BACKTRACE_IGNORE_ARGS, $this->depth + 1);
        if (($frames[$this->depth - 1]['function'] ?? null) !== 'createPayload') {
            /** @var list<array{function: string}> $frames */
            $frames = \debug_backtrace(\DEBUG_BACKTRACE_IGNORE_ARGS, self::MAX_FRAMES);
            $at = array_search('createPayload', array_column($frames, 'function'), true);
            $this->depth = $at === false ? self::MAX_FRAMES : $at + 1;
        }

        return match ($frames[$this->depth]['function'] ?? null) {
            'push' => ['queenDueAt' => self::now()],
            'later' => [
                'queenDueAt' =>
                    self::now()
                        + (
                            1000
                            * max(0, self::seconds(\debug_backtrace(0, $this->depth + 1)[$this->depth]['args'][0] ?? 0))
                        ),
            ],
            default => ['queenQueuedAt' => self::now()],
        };
    }

    private static function seconds(mixed $delay): int
    {
        $delay = $delay instanceof DateInterval ? Carbon::now()->add($delay) : $delay;

        return $delay instanceof DateTimeInterface ? $delay->getTimestamp() - intdiv(self::now(), 1000) : (int) $delay;
    }

    private static function now(): int
    {
        return (int) (Carbon::hasTestNow() ? Carbon::now()->getPreciseTimestamp(3) : \microtime(true) * 1000);
    }

    /** Such a job is pushed when the transaction ends, which is not known yet. */
    private static function waitsForCommit(mixed $connection, mixed $job): bool
    {
        $container = Container::getInstance();
        $transactions = $container->resolved('db.transactions') ? $container->make('db.transactions') : null;
        if (
            !$transactions instanceof DatabaseTransactionsManager
            || $transactions->callbackApplicableTransactions()->isEmpty()
        ) {
            return false;
        }

        $own = is_object($job) ? get_object_vars($job)['afterCommit'] ?? null : null;
        $default = $container->make(Repository::class)->get(
            'queue.connections.' . (string) $connection . '.after_commit',
        );

        return filter_var($own ?? ($job instanceof ShouldQueueAfterCommit ? true : $default), FILTER_VALIDATE_BOOL);
    }
}
