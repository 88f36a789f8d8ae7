<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Closure;
use QueenMonitor\Actions\Plan;
use QueenMonitor\Actions\WorkerControls;
use QueenMonitor\Alerts\QueueStates;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use Symfony\Component\HttpFoundation\Response;

/** One queue: what waits in it, and its pause. */
final class Queue
{
    #[Page('queue')]
    public function show(PageContext $context, QueueStates $states): Response
    {
        $name = $context->address->get('name');
        if ($name === null) {
            return $context->lacks('name');
        }

        $read = static function (Reports $reports) use ($context, $states, $name): array {
            [$within, $flaw] = [$context->address->get('within'), null];
            try {
                Backlogs::targetSeconds($within);
            } catch (Unavailable $refusal) {
                [$within, $flaw] = [null, request()->wantsJson() ? throw $refusal : $refusal->getMessage()];
            }
            [$queue, $report] = $states->backlog($reports, $name, $within);

            return [
                ['queue' => $queue, 'report' => $report, 'flaw' => $flaw],
                [...$report->jsonSerialize(), 'paused' => $queue->paused],
            ];
        };

        return $context->attempt('queue', $read);
    }

    #[Change('queue/pause')]
    public function pause(PageContext $context, Form $form, Backlogs $backlogs, WorkerControls $controls): Response
    {
        return self::change($context, $form, $backlogs, $controls->pause(...));
    }

    #[Change('queue/resume')]
    public function resume(PageContext $context, Form $form, Backlogs $backlogs, WorkerControls $controls): Response
    {
        return self::change($context, $form, $backlogs, $controls->resume(...));
    }

    /** @param Closure(Reports, QueueFact): Plan $change */
    private static function change(PageContext $context, Form $form, Backlogs $backlogs, Closure $change): Response
    {
        $page = $context->address->to('queue', ['name' => $context->address->get('name')]);

        return $form->submit(static function () use ($context, $form, $backlogs, $change, $page): array {
            $name = $form->text('name') ?: throw new Unavailable('invalid', 'Name the queue, as in redis:mail.');
            $queue = $backlogs->measure($context->reports->native, $backlogs->named($name));

            return $form->act($context->reports->native, $change($context->reports->native, $queue), $page);
        }, $page);
    }
}
