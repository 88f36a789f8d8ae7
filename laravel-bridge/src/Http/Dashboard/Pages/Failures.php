<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Requests\MarkOrder;
use QueenMonitor\Wording\CapNotices;
use Symfony\Component\HttpFoundation\Response;

final class Failures
{
    #[Page(
        'failures',
        menu: 'Failures',
        icon: 'M7 2.5h6L17.5 7v6L13 17.5H7L2.5 13V7zM10 6.5v4M10 13.5h.01',
        tab: 'Causes',
        hasWindow: true,
        listQuery: ['class', 'exception', 'page'],
    )]
    public function __invoke(PageContext $context, RelatedFindings $related): Response
    {
        $address = $context->address;
        if ($context->followsChange()) {
            $context->reports->readAfresh();
        }
        $report = $context->reports->failures($context->period());
        $classes = array_unique(array_column($report->groups ?? [], 'class'));
        sort($classes, SORT_STRING);
        $class = $address->get('class') === null ? null : (new Search($address->get('class')))->among($classes);
        $search = new Search($address->get('exception'));
        if ($class !== null || $search->text !== '') {
            $report = $context->reports->failures(
                $context->period(),
                $class,
                $search->text === '' ? null : $search->text,
            );
        }
        $paging = new Paging($report->groups ?? [], 25, $address);

        return $context->show(
            'failures',
            [
                'related' => $related->of($context, 'failures', array_filter(['class' => $class])),
                'taken' => $report,
                'paging' => $paging,
                'crashers' => $report->repeatCrashers ?? [],
                'searchNotices' => $report->searchNotices ?? [],
                'caps' => $report === null ? [] : CapNotices::ofFailures($report),
                'classes' => $classes,
                'class' => $class,
                'search' => $search->text,
            ],
            $report === null ? [] : [...$report->jsonSerialize(), ...$paging->json('groups')],
        );
    }

    #[Change('failures/mark')]
    public function mark(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $mark = static function () use ($context, $form, $incidents): array {
            $order = new MarkOrder($form->text('group'), $form->text('state'), $form->text('note'), $form->author());
            $made = $incidents->mark($context->reports->native, $order);

            return [
                $made->message,
                $context->address->to('failures', ['class' => $made->mark->class, 'group' => $made->mark->group]),
            ];
        };

        return $form->submit($mark, $context->address->up());
    }
}
