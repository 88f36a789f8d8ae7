<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\Waiting\Whereabouts;
use QueenMonitor\Text\PlainText;
use Symfony\Component\HttpFoundation\Response;

/** One job's timeline, and the jobs around it. */
final class Job
{
    #[Page('failures/job', 'job')]
    #[Page('history/job')]
    #[Page('tags/job')]
    public function __invoke(
        PageContext $context,
        RelatedFindings $related,
        FailedJobs $failedJobs,
        Whereabouts $whereabouts,
    ): Response {
        $id = Str::trim($context->address->get('id') ?? '');
        if ($id === '') {
            return $context->lacks('id');
        }

        $jobReport = $context->reports->job($id);
        $id = $jobReport->jobId ?? $id;
        $isRunning = in_array(null, array_column($jobReport->attempts ?? [], 'outcome'), true);
        $worker = Arr::first(
            $isRunning ? $context->reports->workers()->workers ?? [] : [],
            static fn(WorkerLine $worker): bool => $worker->job?->jobId === $id,
        );

        try {
            $hasFailed = in_array('failed', array_column($jobReport->attempts ?? [], 'outcome'), true);
            $failed = $hasFailed || ($jobReport->attempts ?? []) === []
                ? $failedJobs->find($context->reports->native, PlainText::line($id))
                : null;
        } catch (Unavailable) {
            // The page of failed jobs names the fault, and the timeline does not depend on it.
            $failed = null;
        }
        $attempts = $jobReport->attempts ?? [];
        $isOver = $failed !== null || $attempts !== [] && end($attempts)->outcome === 'processed';
        $typed = static fn(string $name): ?string => $name === 'job' ? Str::limit($id, 200) : null;
        $present = $isOver || $worker !== null ? null : $whereabouts->of($context->reports->native, $typed, true, 1.0);
        $data = ['present' => $present, 'related' => $related->of($context, 'job', [
                'id' => $id,
            ]), 'id' => $id, 'jobReport' => $jobReport, 'worker' => $worker, 'failed' => $failed];

        return $context->show('job', $data, [...($jobReport?->jsonSerialize() ?? []), 'now' => $present]);
    }
}
