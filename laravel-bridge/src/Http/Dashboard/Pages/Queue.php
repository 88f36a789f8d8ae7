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
use QueenMonitor\Http\Dashboard\QueueTimes;
use QueenMonitor\Native\Answers\ReplayReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Past\Replays;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Waiting\Sought;
use QueenMonitor\Sources\Waiting\WaitingJobs;
use Symfony\Component\HttpFoundation\Response;

/** One queue: what waits in it, and its pause. */
final class Queue
{
    private const PER_PAGE = 25;
    private const SEARCH_SECONDS = 2.0;

    #[Page('queue', hasWindow: true)]
    public function show(PageContext $context, QueueStates $states, WaitingJobs $jobs, QueueTimes $times): Response
    {
        $name = $context->address->get('name');
        if ($name === null) {
            return $context->lacks('name');
        }

        $read = static function (Reports $reports) use ($context, $states, $jobs, $times, $name): array {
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

            $charts = $times->of($context, [$queue->connection, $queue->queue], [$queue]);
            [$replay, $replayFlaw] = self::replay($context, $queue);

            return [
                [
                    'charts' => $charts,
                    'taken' => $charts?->report,
                    'replay' => $replay,
                    'replayFlaw' => $replayFlaw,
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
                    'over_time' => $charts?->report,
                    'replay' => $replay,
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

    /**
     * Only when it is asked for, since it reads every attempt of the range.
     *
     * @return array{?ReplayReport, ?string} Or why there is none.
     * @throws Unavailable
     */
    private static function replay(PageContext $context, QueueFact $queue): array
    {
        $wait = $context->address->get('wait');
        try {
            return [
                $wait === null ? null : Replays::of($context->reports->native, $queue, $wait, $context->period()),
                null,
            ];
        } catch (Unavailable $refusal) {
            return [null, request()->wantsJson() ? throw $refusal : $refusal->getMessage()];
        }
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
