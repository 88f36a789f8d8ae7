<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Str;
use QueenMonitor\Actions\Detached;
use QueenMonitor\Actions\FailedJobs\Choice;
use QueenMonitor\Actions\FailedJobs\Chooser;
use QueenMonitor\Actions\FailedJobs\Order;
use QueenMonitor\Actions\FailedJobs\Sweep;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\IgnoredFilters;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Selection;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Text\PlainText;
use Symfony\Component\HttpFoundation\Response;

/** Laravel's failed jobs. These pages answer while the store is down. */
final class Failed
{
    private const PER_PAGE = 50;

    private const FIRST_PAGE_SECONDS = 0.12;

    private const LATER_PAGE_SECONDS = 1.0;

    private const CHOOSING_SECONDS = 6.0;

    /** More jobs than this are retried or discarded by a process of their own. */
    private const MAX_AT_ONCE = 50;

    #[Page('failed', tab: 'Failed jobs', under: 'failures', listQuery: Filter::FIELDS)]
    public function list(PageContext $context, FailedJobs $jobs): Response
    {
        return $context->attempt('failed', static function (Reports $reports) use ($context, $jobs): array {
            [$filter, $before] = [self::filter($context), TypedQuery::position($context->address->get('before'))];
            $seconds = $before === null ? self::FIRST_PAGE_SECONDS : self::LATER_PAGE_SECONDS;
            $page = $jobs->page($reports, $filter, $before, self::PER_PAGE, $seconds);

            $ignored = new IgnoredFilters($context->address, Filter::FIELDS);

            return [
                ['filter' => $filter, 'page' => $page, 'ignored' => $ignored],
                [...$page->jsonSerialize(), 'warnings' => $ignored->warnings()],
            ];
        });
    }

    /** Previews the jobs that match. The page's form carries that selection, so no other job is taken. */
    #[Page('failed/confirm', needsManageGate: true)]
    public function confirm(PageContext $context, Chooser $chooser): Response
    {
        return $context->attempt('failed-confirm', static function (Reports $reports) use ($context, $chooser): array {
            $action = $context->address->get('action') === 'discard' ? 'discard' : 'retry';
            $choice = $chooser->choose(
                $reports,
                $action,
                self::filter($context),
                null,
                new Budget(self::CHOOSING_SECONDS),
            );

            return [
                ['choice' => $choice, 'preview' => $choice->preview()],
                [
                    ...$choice->jsonSerialize(),
                    'matched_is_exact' => $choice->tally->isWhole,
                    'skipped' => $choice->left->count,
                    'notes' => $choice->preview()->warnings,
                    'selection' => (string) $choice->selection,
                ],
            ];
        });
    }

    #[Page('failed/arguments', needsManageGate: true)]
    public function arguments(PageContext $context, FailedJobs $jobs): Response
    {
        $id = Str::trim(PlainText::line($context->address->get('id') ?? ''));
        if ($id === '') {
            return $context->lacks('id');
        }

        return $context->attempt('failed-arguments', static function (Reports $reports) use ($id, $jobs): array {
            $job = $jobs->find($reports, $id) ?? throw new Unavailable(
                'invalid',
                'That job is not among the failed. It may have been retried or discarded.',
            );
            $arguments = $jobs->arguments($reports, $job);

            return [
                ['job' => $job, 'arguments' => $arguments],
                [...$job->jsonSerialize(), 'arguments' => $arguments],
            ];
        });
    }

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

    /** @throws Unavailable */
    private static function filter(PageContext $context): Filter
    {
        return Filter::typed($context->address->get(...), []);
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
                $reports = $context->reports->native;
                $pace = $action === 'retry' ? $form->parsed('per_second', Order::pace(...)) : null;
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

                return $form->started(app(Detached::class)->start($reports, $order, $form->author()), $list);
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
