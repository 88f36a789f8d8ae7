<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\Detached;
use QueenMonitor\Actions\Waiting\Chooser;
use QueenMonitor\Actions\Waiting\Move;
use QueenMonitor\Actions\Waiting\Order;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\Waiting\Scope;
use QueenMonitor\Sources\Waiting\Sought;
use QueenMonitor\Sources\Waiting\State;
use QueenMonitor\Sources\Waiting\WaitingJobs;
use Symfony\Component\HttpFoundation\Response;

/** What can be done to the jobs that wait in a queue. The queue's page lists them. */
final class Waiting
{
    private const SECONDS = 6.0;

    /** More jobs than this, or any in a queue that must be turned, are moved by a process of their own. */
    private const MAX_AT_ONCE = 50;

    /** The page's form carries the selection, so no other job is taken. */
    #[Page('queue/confirm', needsManageGate: true)]
    public function confirm(PageContext $context, Scope $scope, Chooser $chooser): Response
    {
        $name = $context->address->get('name');
        $read = static function (Reports $reports) use ($context, $scope, $chooser, $name): array {
            $move = Move::tryFrom($context->address->get('action') ?? '') ?? throw new Unavailable(
                'invalid',
                'The action must be hold, put_back, run_now or remove.',
            );
            $sought = Sought::typed($context->address->get(...));
            if (!$sought->isNarrowed() && $context->address->get('all') === null) {
                throw new Unavailable('invalid', 'No job was chosen.');
            }
            [$queues, $gaps] = $scope->of($reports, $name);
            $choice = $chooser->choose($reports, $move, $queues, $gaps, $sought, new Budget(self::SECONDS));
            $order = $choice->order->count === 0 ? null : (string) $choice->order->saved($reports);

            return [
                ['move' => $move, 'preview' => $choice->preview, 'order' => $order],
                [...$choice->json(), 'selection' => $order],
            ];
        };

        return $name === null ? $context->lacks('name') : $context->attempt('queue-confirm', $read);
    }

    #[Change('queue/move')]
    public function move(PageContext $context, Form $form, Detached $detached): Response
    {
        $page = $context->address->to('queue', ['name' => $context->address->get('name')]);

        return $form->submit(static function () use ($context, $form, $detached, $page): array {
            [$reports, $order] = [$context->reports->native, Order::parse($form->text('selection'))];

            return $order->count <= self::MAX_AT_ONCE && array_filter(array_column($order->parts, 3)) === []
                ? $form->act($reports, $order->plan(app(), $reports), $page)
                : $form->started($detached->start($reports, $order, $form->author()), $page);
        }, $page);
    }

    #[Page('queue/arguments', needsManageGate: true)]
    public function arguments(PageContext $context, Scope $scope, WaitingJobs $jobs): Response
    {
        [$name, $id] = [$context->address->get('name'), $context->address->get('id')];
        $read = static function (Reports $reports) use ($scope, $jobs, $name, $id): array {
            $sought = new Sought(new JobFilter(job: $id), State::cases());
            $found = $jobs->find($reports, $scope->of($reports, $name)[0], $sought, 1, 0, new Budget(self::SECONDS));
            $job = $found->jobs[0] ?? throw new Unavailable(
                'invalid',
                $found->gaps[0] ?? 'That job has left its queue.',
            );
            $arguments = $reports->arguments(payload: (string) $found->firstPayload);

            return [['job' => $job, 'arguments' => $arguments], [...$job->jsonSerialize(), 'arguments' => $arguments]];
        };

        return $id === null ? $context->lacks('id') : $context->attempt('queue-arguments', $read);
    }
}
