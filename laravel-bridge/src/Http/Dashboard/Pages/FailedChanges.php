<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Actions\FailedJobs\Choice;
use QueenMonitor\Actions\FailedJobs\Chooser;
use QueenMonitor\Actions\FailedJobs\Detached;
use QueenMonitor\Actions\FailedJobs\Order;
use QueenMonitor\Actions\FailedJobs\Sweep;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Selection;
use Symfony\Component\HttpFoundation\Response;

/** The forms that retry and discard. A few jobs are done at once, and more in a process of their own. */
final class FailedChanges
{
    private const MAX_AT_ONCE = 50;

    #[Change('failed/retry')]
    public function retry(PageContext $context, Form $form): Response
    {
        return self::submit('retry', $context, $form);
    }

    #[Change('failed/discard')]
    public function discard(PageContext $context, Form $form): Response
    {
        return self::submit('discard', $context, $form);
    }

    /** @param 'retry'|'discard' $action */
    private static function submit(string $action, PageContext $context, Form $form): Response
    {
        $list = $context->address->up();
        $formAddress = request()->has('selection')
            ? $context->address->to('failed/confirm', ['action' => $action])
            : $list;

        return $form->submit(
            static function () use ($action, $context, $form, $list): array {
                [$reports, $pace] = [
                    $context->reports->native,
                    $action === 'retry' ? Order::pace($form->text('per_second')) : null,
                ];
                $choice = $form->text('selection') === '' ? self::choice($reports, $action, $form) : null;
                $order = $choice === null
                    ? new Order($action, Selection::parse($form->text('selection')), $form->text('subject'), $pace)
                    : Order::of($choice, $pace);
                if (
                    $order->selection->count === 0
                    || $choice !== null && $order->selection->count <= self::MAX_AT_ONCE && $pace === null
                ) {
                    return $form->act($reports, app(Sweep::class)->plan($order, $choice), $list);
                }
                $id = app(Detached::class)->start($reports, $order, $form->author())->id;

                return [
                    $id === null
                        ? 'It has started, but cannot be followed while the store is down. This list shrinks as it goes.'
                        : 'It has started, and goes on if you leave this page.',
                    $id === null ? $list : $context->address->to('actions/action', ['id' => $id]),
                    ['action_id' => $id],
                ];
            },
            $formAddress,
            ['per_second'],
        );
    }

    /**
     * Jobs that were ticked in a list, which was their preview; or for a script, all that match.
     *
     * @param 'retry'|'discard' $action
     * @throws Unavailable
     */
    private static function choice(Reports $reports, string $action, Form $form): Choice
    {
        // A row's own button means that job, whatever is ticked.
        $ids = $form->text('only') === '' ? $form->texts('ids') : [$form->text('only')];
        // A list's address carries its filter, which neither narrows what was ticked nor stands in for it.
        $filter = Filter::typed(static fn(): ?string => null, $ids);
        $filter = match (true) {
            $filter->ids !== [] => $filter,
            $form->text('all') !== '' => Filter::typed($form->text(...)),
            default => throw new Unavailable('invalid', 'No job was chosen.'),
        };
        $upTo = ctype_digit($form->text('up_to')) ? (int) $form->text('up_to') : null;
        $choice = app(Chooser::class)->choose($reports, $action, $filter, $upTo, null);

        return $choice->tally->jobs > 0
            ? $choice
            : throw new Unavailable(
                'invalid',
                $filter->ids === []
                    ? implode(' ', ["No failed job matches {$filter->inWords()}.", ...$choice->preview()->warnings])
                    : 'That is no longer among the failed jobs. Someone may have retried or discarded it.',
            );
    }
}
