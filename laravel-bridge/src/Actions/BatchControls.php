<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Illuminate\Bus\BatchRepository;
use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Answers\BatchLine;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Batches\Batches;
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
        if (!Batches::isOpen($batch)) {
            throw new Unavailable('invalid', "That batch is {$batch->state} already.");
        }
        $subject = trim("{$batch->name} {$batch->id}");
        $failed = $batch->failed > 0 ? ' From then on, queen:retry leaves its failed jobs.' : '';

        return Plan::ofOneStep(
            'cancel_batch',
            $subject,
            new Preview(
                "Cancel the batch {$subject}, with " . Figures::some($batch->pending, 'job') . " yet to run?{$failed}",
            ),
            fn() => $this->container->make(BatchRepository::class)->find($batch->id)?->cancel(),
            'Cancelled. Any of its jobs that are queued are still taken, and end at once if they check for that.',
        );
    }
}
