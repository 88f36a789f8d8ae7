<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Native\NativeSettings;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Figures;

/** Classes whose longest attempt of the last day outlasted `retry_after` or the shutdown grace. */
final readonly class LongJobs implements Check
{
    private const MAX_NAMED = 5;

    public function __construct(
        private Settings $settings,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        /** @var list<array{class: string, max_ms: int|float, queues: list<array{connection: string, max_ms: int|float}>}> $classes */
        $classes = $evidence->report('jobs', ['window' => '24h'])['classes'] ?? [];
        usort($classes, static fn(array $a, array $b): int => $b['max_ms'] <=> $a['max_ms']);
        $grace = $this->settings->int('shutdown_grace');

        $overruns = [];
        $pastGrace = [];
        foreach ($classes as ['class' => $class, 'max_ms' => $longest, 'queues' => $queues]) {
            foreach ($queues as ['connection' => $connection, 'max_ms' => $ms]) {
                $retryAfter = self::retryAfter($evidence, $connection);
                if ($retryAfter !== null && $ms > ($retryAfter * 1000)) {
                    $overruns[$class] ??=
                        "{$class} ran for "
                        . Figures::duration($ms)
                        . " on {$connection}, whose retry_after is {$retryAfter} s.";
                }
            }
            if ($longest > ($grace * 1000)) {
                $pastGrace[] = "{$class} ran for " . Figures::duration($longest) . '.';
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

    /** The lowest that a live worker has, since that one would take the job again. */
    private static function retryAfter(Evidence $evidence, string $connection): ?int
    {
        $workers = array_filter(
            $evidence->workers(),
            static fn(array $worker): bool => $worker['connection'] === $connection,
        );
        $limits = $workers === []
            ? [NativeSettings::connection(config("queue.connections.{$connection}"))['retry_after']]
            : array_column($workers, 'retry_after');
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
