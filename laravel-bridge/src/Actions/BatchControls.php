<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Illuminate\Bus\BatchRepository;
use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Wording\Figures;

/** Cancels a batch, through Laravel's own repository. */
final readonly class BatchControls
{
    public function __construct(
        private Container $container,
    ) {}

    /** @throws Unavailable */
    public function cancel(BatchLine $batch): Plan
    {
        if (!in_array($batch->state, ['running', 'failed'], true)) {
            throw new Unavailable('invalid', "That batch is {$batch->state} already.");
        }
        $subject = trim("{$batch->name} {$batch->id}");

        return Plan::ofOneStep(
            'cancel_batch',
            $subject,
            new Preview("Cancel the batch {$subject}, with " . Figures::some($batch->pending, 'job') . ' yet to run?'),
            fn() => $this->container->make(BatchRepository::class)->find($batch->id)?->cancel(),
            'Cancelled. Its queued jobs are still taken, and end at once if they check for that.',
        );
    }
}
