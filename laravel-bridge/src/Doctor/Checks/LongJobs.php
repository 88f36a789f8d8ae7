<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\Answers\ClassLine;
use QueenMonitor\Native\Answers\OnQueue;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Wording\Figures;

/** Classes whose longest attempt of the last day outlasted `retry_after` or the shutdown grace. */
final readonly class LongJobs implements Check
{
    private const MAX_NAMED = 5;

    public function __construct(
        private Settings $settings,
        private Connections $connections,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        $classes = $evidence->jobsOfLastDay()->classes ?? [];
        usort($classes, static fn(ClassLine $a, ClassLine $b): int => $b->maxMs <=> $a->maxMs);
        $grace = $this->settings->int('shutdown_grace');

        $workers = $evidence->workers();
        $overruns = [];
        $pastGrace = [];
        foreach ($classes as $line) {
            foreach ($line->queues as $on) {
                $retryAfter = $this->retryAfter($workers, $on->connection);
                if (
                    $retryAfter !== null
                    && $on->maxMs > ($retryAfter * 1000)
                    && !self::hasMoved($line, $on->connection, $evidence)
                ) {
                    $overruns[$line->class] ??=
                        "{$line->class} ran for "
                        . Figures::duration($on->maxMs)
                        . " on {$on->connection}, whose retry_after is {$retryAfter} s.";
                }
            }
            if ($line->maxMs > ($grace * 1000)) {
                $pastGrace[] = "{$line->class} ran for " . Figures::duration($line->maxMs) . '.';
            }
        }

        if ($overruns !== []) {
            yield new Finding(
                'longer_than_retry_after',
                Level::Error,
                'Jobs outlast retry_after, and are handed to a second worker',
                self::listed(array_values($overruns)),
                'Raise retry_after above the longest run, or move these jobs to a connection with a higher one.',
            );
        }
        if ($pastGrace !== []) {
            yield new Finding(
                'longer_than_shutdown_grace',
                Level::Warning,
                'A deploy can kill jobs halfway',
                "The shutdown grace is {$grace} s. " . self::listed($pastGrace),
                'Raise QUEEN_SUPERVISOR_SHUTDOWN_GRACE together with stopwaitsecs or terminationGracePeriodSeconds, or split these jobs.',
            );
        }
    }

    /** Whether the class has since run on other connections only. It shows once a later five-minute step has begun. */
    private static function hasMoved(ClassLine $line, string $connection, Evidence $evidence): bool
    {
        $left = array_filter($line->queues, static fn(OnQueue $on): bool => $on->connection === $connection);
        if (count($left) === count($line->queues)) {
            return false;
        }
        $names = implode(',', array_map(static fn(OnQueue $on): string => "{$connection}:{$on->queue}", $left));
        $lastStep = static function (string $window, ?string $queue) use ($line, $evidence): int {
            $report = $evidence->reports->jobs($window, $queue, $line->class, charts: true);

            return array_key_last(array_filter($report->classes[0]->sparkline ?? [])) ?? -1;
        };
        // Six hours have the narrower steps.
        $window = $lastStep('6h', null) < 0 ? '24h' : '6h';

        return $lastStep($window, $names) < $lastStep($window, null);
    }

    /**
     * The lowest that a live worker has, since that one would take the job again.
     *
     * @param list<WorkerLine> $workers
     */
    private function retryAfter(array $workers, string $connection): ?int
    {
        $workers = array_filter($workers, static fn(WorkerLine $worker): bool => $worker->connection === $connection);
        $limits = $workers === []
            ? [$this->connections->retryAfter($connection)]
            : array_column($workers, 'retryAfter');
        $limits = array_filter($limits, is_numeric(...));

        return $limits === [] ? null : (int) min($limits);
    }

    /** @param list<string> $sentences */
    private static function listed(array $sentences): string
    {
        $more = count($sentences) - self::MAX_NAMED;

        return (
            'In the last 24 hours: '
            . implode(' ', array_slice($sentences, 0, self::MAX_NAMED))
            . ($more > 0 ? " And {$more} more." : '')
        );
    }
}
