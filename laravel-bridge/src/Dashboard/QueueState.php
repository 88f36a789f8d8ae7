<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use QueenMonitor\Text\Figures;

/**
 * One queue's row, judged.
 *
 * @phpstan-import-type Row from \QueenMonitor\Queues\QueueReport
 */
final class QueueState
{
    /** @param Row $row */
    private function __construct(
        public readonly array $row,
        public readonly string $level,
        public readonly string $label,
        /** What is wrong, as a sentence without its full stop. */
        public readonly ?string $trouble = null,
    ) {}

    /** @param Row $row */
    public static function of(array $row, ?int $threshold): self
    {
        [$name, $pending, $wait] = [
            "{$row['connection']}:{$row['queue']}",
            $row['pending'],
            $row['oldest_wait_seconds'],
        ];

        if ($row['error'] !== null) {
            return new self($row, 'warning', 'Unreadable', "The queue {$name} cannot be measured");
        }
        if ($pending !== null && $pending > 0 && $row['workers'] === 0) {
            $jobs = Format::plural($pending, 'job is', 'jobs are');

            return new self($row, 'error', 'No worker', "{$jobs} waiting on {$name}, which has no worker");
        }
        if ($threshold !== null && $wait !== null && $pending !== 0 && $wait >= $threshold) {
            [$waited, $limit] = [Figures::seconds($wait), Figures::seconds($threshold)];

            return new self($row, 'error', 'Long wait', "A job on {$name} has waited {$waited}; the limit is {$limit}");
        }

        return match ($row['workers']) {
            null => new self($row, 'quiet', 'Unknown'),
            0 => new self($row, 'quiet', 'Not worked'),
            default => new self($row, 'ok', (($pending ?? 0) + ($row['running'] ?? 0)) > 0 ? 'Working' : 'Idle'),
        };
    }
}
