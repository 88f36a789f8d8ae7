<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Str;
use QueenMonitor\Actions\FailedJobs\Chooser;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Sources\FailedJobs\FailedJobs;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Text\PlainText;
use Symfony\Component\HttpFoundation\Response;

/** Laravel's failed jobs. These pages answer while the store is down. */
final class Failed
{
    private const PER_PAGE = 50;

    private const FIRST_PAGE_SECONDS = 0.12;

    private const LATER_PAGE_SECONDS = 1.0;

    private const CHOOSING_SECONDS = 6.0;

    #[Page('failed', listQuery: Filter::FIELDS)]
    public function list(PageContext $context, FailedJobs $jobs): Response
    {
        return $context->attempt('failed', static function (Reports $reports) use ($context, $jobs): array {
            [$filter, $before] = [self::filter($context), $context->address->get('before')];
            $seconds = $before === null ? self::FIRST_PAGE_SECONDS : self::LATER_PAGE_SECONDS;
            $page = $jobs->page($reports, $filter, $before === null ? null : (int) $before, self::PER_PAGE, $seconds);

            return [['filter' => $filter, 'page' => $page], $page->jsonSerialize()];
        });
    }

    /** Selects, shows and asks. Its form carries the selection. */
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

        return (
            $id === ''
                ? $context->lacks('id')
                : $context->attempt('failed-arguments', static function (Reports $reports) use ($id, $jobs): array {
                    $job = $jobs->find($reports, $id) ?? throw new Unavailable(
                        'invalid',
                        'That job is not among the failed. It may have been retried or discarded.',
                    );
                    $arguments = $jobs->arguments($reports, $job);

                    return [
                        ['job' => $job, 'arguments' => $arguments],
                        [...$job->jsonSerialize(), 'arguments' => $arguments],
                    ];
                })
        );
    }

    /** @throws Unavailable */
    private static function filter(PageContext $context): Filter
    {
        return Filter::typed($context->address->get(...), []);
    }
}
