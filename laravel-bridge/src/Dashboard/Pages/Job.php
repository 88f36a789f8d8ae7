<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Answers\WorkerLine;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\RelatedFindings;
use Symfony\Component\HttpFoundation\Response;

/** One job's attempts, in order. */
final class Job
{
    public function __invoke(PageContext $context, RelatedFindings $related): Response
    {
        $id = Str::trim($context->address->get('id') ?? '');
        if ($id === '') {
            return $context->lacks('id');
        }

        $story = $context->reports->job($id);
        // Ids are kept as the job has them, and UUIDs are often pasted in upper case.
        if ($story?->attempts === [] && Str::isUuid($id) && $id !== strtolower($id)) {
            $story = $context->reports->job($id = strtolower($id));
        }
        $isRunning = in_array(null, array_column($story->attempts ?? [], 'outcome'), true);
        $worker = Arr::first(
            $isRunning ? $context->reports->workers()->workers ?? [] : [],
            static fn(WorkerLine $worker): bool => $worker->job?->jobId === $id,
        );

        return $context->show(
            'job',
            [
                'related' => $related->of($context, 'job', ['id' => $id]),
                'id' => $id,
                'story' => $story,
                'worker' => $worker,
                'class' => $story->class ?? $worker?->job?->class,
            ],
            $story?->jsonSerialize() ?? [],
        );
    }
}
