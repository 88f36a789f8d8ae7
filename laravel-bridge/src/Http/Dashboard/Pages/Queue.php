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
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Waiting\Sought;
use QueenMonitor\Sources\Waiting\WaitingJobs;
use Symfony\Component\HttpFoundation\Response;

/** One queue: what waits in it, and its pause. */
final class Queue
{
    private const PER_PAGE = 25;
    private const SEARCH_SECONDS = 2.0;

    #[Page('queue')]
    public function show(PageContext $context, QueueStates $states, WaitingJobs $jobs): Response
    {
        $name = $context->address->get('name');
        if ($name === null) {
            return $context->lacks('name');
        }

        $read = static function (Reports $reports) use ($context, $states, $jobs, $name): array {
            [$within, $flaw] = [$context->address->get('within'), null];
            try {
                Backlogs::targetSeconds($within);
            } catch (Unavailable $refusal) {
                [$within, $flaw] = [null, request()->wantsJson() ? throw $refusal : $refusal->getMessage()];
            }
            [$queue, $report] = $states->backlog($reports, $name, $within);
            [$sought, $page] = [
                Sought::typed($context->address->get(...)),
                max(1, min(1_000_000, (int) $context->address->get('page'))),
            ];
            $found = $jobs->find(
                $reports,
                [$queue],
                $sought,
                self::PER_PAGE,
                ($page - 1) * self::PER_PAGE,
                new Budget(self::SEARCH_SECONDS),
            );

            return [
                [
                    'queue' => $queue,
                    'report' => $report,
                    'flaw' => $flaw,
                    'sought' => $sought,
                    'found' => $found,
                    'page' => $page,
                ],
                [
                    ...$report->jsonSerialize(),
                    'paused' => $queue->paused,
                    'held' => $queue->held ?? 0,
                    'waiting' => $found,
                ],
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
