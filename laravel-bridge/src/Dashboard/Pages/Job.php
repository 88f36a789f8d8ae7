<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Answers\WorkerLine;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\RelatedFindings;
use QueenMonitor\FailedJobs\FailedJobs;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;
use Symfony\Component\HttpFoundation\Response;

/** One job's timeline, and the jobs around it. */
final class Job
{
    public function __invoke(PageContext $context, RelatedFindings $related, FailedJobs $failedJobs): Response
    {
        $id = Str::trim($context->address->get('id') ?? '');
        if ($id === '') {
            return $context->lacks('id');
        }

        $story = $context->reports->job($id);
        $id = $story->jobId ?? $id;
        $isRunning = in_array(null, array_column($story->attempts ?? [], 'outcome'), true);
        $worker = Arr::first(
            $isRunning ? $context->reports->workers()->workers ?? [] : [],
            static fn(WorkerLine $worker): bool => $worker->job?->jobId === $id,
        );

        try {
            $hasFailed = in_array('failed', array_column($story->attempts ?? [], 'outcome'), true);
            $failed = $hasFailed || ($story->attempts ?? []) === []
                ? $failedJobs->find($context->reports->native, PlainText::line($id))
                : null;
        } catch (Unavailable) {
            // The page of failed jobs names the fault, and the timeline does not depend on it.
            $failed = null;
        }
        $data = ['related' => $related->of($context, 'job', [
                'id' => $id,
            ]), 'id' => $id, 'story' => $story, 'worker' => $worker, 'failed' => $failed];

        return $context->show('job', [...$data, ...$context->forForms()], $story?->jsonSerialize() ?? []);
    }
}
