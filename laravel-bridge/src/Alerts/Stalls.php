<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Reports;

/** What the judge says of batches, for their own command and pages. */
final readonly class Stalls
{
    public function __construct(
        private Judge $judge,
    ) {}

    /**
     * @param list<BatchLine> $batches
     * @return array<string, Finding> By the id of the batch.
     */
    public function among(Reports $reports, array $batches): array
    {
        // The judge measures every queue, which is needless while no batch rests.
        $findings = array_filter(
            in_array(true, array_column($batches, 'isResting'), true) ? $this->judge->current($reports)->findings : [],
            static fn(Finding $finding): bool => $finding->kind === 'stalled_batch',
        );

        return array_intersect_key(array_column($findings, null, 'subject'), array_column($batches, null, 'id'));
    }

    /** @return array{level: string, label: string} */
    public static function badge(BatchLine $batch, ?Finding $stall): array
    {
        return match ($batch->state) {
            'finished' => ['level' => 'ok', 'label' => 'Finished'],
            'cancelled' => ['level' => 'quiet', 'label' => 'Cancelled'],
            'failed' => ['level' => 'error', 'label' => 'Has failed jobs'],
            default => $stall === null
                ? ['level' => 'advice', 'label' => 'Running']
                : ['level' => 'warning', 'label' => 'Not moving'],
        };
    }
}
