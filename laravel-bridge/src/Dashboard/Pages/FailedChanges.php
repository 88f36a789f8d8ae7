<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use QueenMonitor\Actions\Entry;
use QueenMonitor\Dashboard\Form;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\FailedJobs\FailedJobs;
use QueenMonitor\FailedJobs\Filter;
use QueenMonitor\FailedJobs\Sweeping\Detached;
use QueenMonitor\FailedJobs\Sweeping\Order;
use QueenMonitor\FailedJobs\Sweeping\Sweep;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Text\Figures;
use Symfony\Component\HttpFoundation\Response;

/** The forms that retry and discard. A few jobs are done at once, and more in a process of their own. */
final class FailedChanges
{
    private const MAX_AT_ONCE = 50;

    public function retry(PageContext $context, Form $form): Response
    {
        return self::submit('retry', $context, $form);
    }

    public function discard(PageContext $context, Form $form): Response
    {
        return self::submit('discard', $context, $form);
    }

    /** @param 'retry'|'discard' $action */
    private static function submit(string $action, PageContext $context, Form $form): Response
    {
        $list = $context->address->up();

        return $form->submit(static function () use ($action, $context, $form, $list): array {
            [$reports, $order] = [$context->reports->native, self::order($action, $form)];
            $entry = $order->entry($reports, $form->author());
            if (
                $order->filter->ids !== []
                && count($order->filter->ids) <= self::MAX_AT_ONCE
                && $order->perSecond === null
            ) {
                return [self::atOnce($reports, $order, $entry), $list, ['action_id' => $entry->id]];
            }
            $entry->matched = ctype_digit($form->text('matched')) ? (int) $form->text('matched') : null;
            app(Detached::class)->start($reports, $order, $entry);

            return (
                $entry->id === null
                    ? [
                        'It has started, but cannot be followed while the store is down. This list shrinks as it goes.',
                        $list,
                        ['action_id' => null],
                    ]
                    : [
                        'It has started, and goes on if you leave this page.',
                        $context->address->to('actions/action', ['id' => $entry->id]),
                        ['action_id' => $entry->id],
                    ]
            );
        }, $list);
    }

    /**
     * @param 'retry'|'discard' $action
     * @throws Unavailable
     */
    private static function order(string $action, Form $form): Order
    {
        // A row's own button means that job, whatever is ticked.
        $filter = Filter::typed(
            $form->text(...),
            $form->text('only') === '' ? $form->texts('ids') : [$form->text('only')],
        );
        // A list's address carries its filter, which must not stand in for a selection that is empty.
        if ($filter->ids === [] && $form->text('all') === '') {
            throw new Unavailable('invalid', 'No job was chosen.');
        }
        $newest = app(FailedJobs::class)->newest();
        $upTo = ctype_digit($form->text('up_to')) ? min($newest, (int) $form->text('up_to')) : $newest;

        return new Order($action, $filter, $upTo, $action === 'retry' ? Order::pace($form->text('per_second')) : null);
    }

    /** @throws Unavailable */
    private static function atOnce(Reports $reports, Order $order, Entry $entry): string
    {
        $entry->matched = app(FailedJobs::class)->tally($reports, $order->filter, $order->upTo, new Budget(INF))->jobs;
        if ($entry->matched === 0) {
            throw new Unavailable(
                'invalid',
                'That is no longer among the failed jobs. Someone may have retried or discarded it.',
            );
        }
        app(Sweep::class)->run($reports, $order, $entry);
        $done = ($order->action === 'retry' ? 'Retried ' : 'Discarded ') . Figures::some($entry->done, 'job') . '.';
        $text = implode(' ', array_filter([$done, ...$entry->notes, $entry->fault]));

        return $entry->done > 0 ? $text : throw new Unavailable('invalid', $text);
    }
}
