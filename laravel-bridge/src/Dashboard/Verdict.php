<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use QueenMonitor\Answers\AttemptFigures;

/** The overview's one line: the worst thing known, or that all is well. */
final class Verdict
{
    /** Shares of the last hour's attempts from which they are worth a look. Some retries are ordinary. */
    private const LOST_SHARE = 0.01;
    private const RETRIED_SHARE = 0.1;

    private function __construct(
        public readonly string $level,
        public readonly string $headline,
        public readonly string $reason,
    ) {}

    /**
     * @param list<QueueState> $queues
     * @param list<array{title: string, ...}> $alerts
     * @param ?int $workers Null if counting is off.
     */
    public static function of(
        Freshness $freshness,
        array $queues,
        array $alerts,
        ?AttemptFigures $hour,
        ?int $workers,
    ): self {
        if ($freshness === Freshness::Unavailable || $hour === null) {
            return new self('error', 'Unknown', 'The monitor cannot read its numbers.');
        }

        $urgent = self::troubles($queues, 'error');
        if ($urgent !== [] || $alerts !== []) {
            return new self(
                'error',
                'Needs attention',
                self::first($urgent === [] ? array_column($alerts, 'title') : $urgent),
            );
        }
        if ($workers === null) {
            return new self('quiet', 'Not counting', 'Only the backlogs are known.');
        }
        if ($freshness === Freshness::Empty) {
            return new self('quiet', 'Waiting for a worker', 'None has reported yet.');
        }
        if ($workers === 0 || $freshness === Freshness::Stale) {
            return new self('warning', 'No workers', 'Jobs dispatched now would wait.');
        }

        $doubts = [...self::troubles($queues, 'warning'), ...self::failures($hour)];
        if ($doubts !== []) {
            return new self('warning', 'Worth a look', self::first($doubts));
        }

        [$working, $processed] = [Format::plural($workers, 'worker'), Format::plural($hour->processed, 'job')];

        return new self('ok', 'Healthy', "{$working} running, and {$processed} processed in the last hour.");
    }

    /**
     * @param list<QueueState> $queues
     * @return list<string>
     */
    private static function troubles(array $queues, string $level): array
    {
        $troubles = [];
        foreach ($queues as $queue) {
            if ($queue->level === $level && $queue->trouble !== null) {
                $troubles[] = $queue->trouble;
            }
        }

        return $troubles;
    }

    /** @return list<string> */
    private static function failures(AttemptFigures $hour): array
    {
        $ran = max(1, $hour->attempts - $hour->released);
        $lost = $hour->failed + $hour->crashed + $hour->timedOut;

        return match (true) {
            ($lost / $ran) >= self::LOST_SHARE => [
                Format::percent($lost / $ran) . ' of attempts failed, crashed or timed out in the last hour',
            ],
            ($hour->retried / $ran) >= self::RETRIED_SHARE => [
                Format::percent($hour->retried / $ran) . ' of attempts threw and were retried in the last hour',
            ],
            default => [],
        };
    }

    /** @param list<string> $reasons */
    private static function first(array $reasons): string
    {
        $more = count($reasons) - 1;

        return rtrim($reasons[0] ?? '', '.') . ($more > 0 ? " (and {$more} more)." : '.');
    }
}
