<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Sources\Batches\BatchRows;

/**
 * A job of a cancelled batch ends at once if it checks for that, and counts as a success. Whether it checks cannot be
 * known. Nor can the batch be revived: its other jobs were passed over, so it would finish without them.
 */
final class CancelledBatches
{
    private const REASON =
        'Its batch was cancelled, so it may end without running. Dispatch the work again, '
            . 'or use queue:retry if the job does not check for that.';

    private const DONE =
        'Its batch was cancelled with all its jobs counted as done, so this one may have failed after its work, '
            . 'as in then(). If the work is still to do, dispatch it again.';

    /** A batch may be cancelled during the run. */
    private const REMEMBERED_SECONDS = 1.0;

    /** @var array<string, ?string> By batch. */
    private array $reasons = [];

    private ?Budget $fresh = null;

    public function __construct(
        private readonly BatchRows $rows,
    ) {}

    /**
     * For a preview: checks by the payload, which names the batch from Laravel 12.51.
     *
     * @throws NotRetryable
     */
    public function foresee(JobPayload $payload): void
    {
        try {
            $this->refuse((string) $payload->commandName(), $payload->text('data', 'batchId'));
        } catch (Unanswered) {
            // A listener may yet switch to the database that has it.
            return;
        }
    }

    /** @throws NotRetryable */
    public function check(?object $job): void
    {
        try {
            $this->refuse($job ?? '', $job->batchId ?? null);
        } catch (Unanswered $fault) {
            throw new NotRetryable("Whether its batch was cancelled is unknown. {$fault->getMessage()}");
        }
    }

    /** @throws NotRetryable|Unanswered */
    private function refuse(object|string $job, mixed $id): void
    {
        // A job that cleans up after a batch may have such a property too.
        if (!is_string($id) || !method_exists($job, 'withBatchId')) {
            return;
        }
        if ($this->fresh?->isSpent() ?? true) {
            [$this->reasons, $this->fresh] = [[], new Budget(self::REMEMBERED_SECONDS)];
        }
        if (!array_key_exists($id, $this->reasons)) {
            foreach ($this->rows->withId($id) as $batch) {
                $this->reasons[$id] = match (true) {
                    $batch->cancelledAt === null => null,
                    $batch->pending === 0 => self::DONE,
                    default => self::REASON,
                };
            }
        }
        $reason = $this->reasons[$id] ?? null;
        if ($reason !== null) {
            throw new NotRetryable($reason);
        }
    }
}
