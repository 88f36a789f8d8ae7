<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use DateInterval;
use DateTimeInterface;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Support\Carbon;

/**
 * When a job becomes due, where the extension has not said so: after a delay, under a test's clock, or on a host
 * without it. Times are in milliseconds, as Redis keeps 14 digits of a number.
 */
final class DispatchTime
{
    /** Enough stack frames to reach the driver's `push()` or `later()` call from this hook. */
    private const MAX_FRAMES = 14;

    /** How deep that call lay last time. Each frame costs, and an application dispatches the same way again and again. */
    private int $depth = 1;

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
    public function stamp(): array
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
}
