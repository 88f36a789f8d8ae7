<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Http\Dashboard\IgnoredFilters;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Sources\Waiting\Whereabouts;
use Symfony\Component\HttpFoundation\Response;

/** The search of attempts. It answers while the store is down, since the history is kept apart from the store. */
final class History
{
    /** @var list<string> */
    private const FILTERS = [...TypedQuery::TEXTS, 'as', 'within', 'since', 'until', 'slower_than', 'ran_twice'];

    #[Page(
        'history',
        menu: 'History',
        icon: 'm13 13 4.5 4.5M8.75 6v3l1.75 1M3 8.75a5.75 5.75 0 0 0 11.5 0 5.75 5.75 0 0 0-11.5 0',
        listQuery: self::FILTERS,
    )]
    public function __invoke(PageContext $context, Whereabouts $whereabouts): Response
    {
        try {
            $report = $context->reports->native->ask(TypedQuery::request($context->address->get(...)));
        } catch (Unavailable $fault) {
            return $context->showFault('history', $fault);
        }
        $present = $whereabouts->of(
            $context->reports->native,
            $context->address->get(...),
            $report->attempts !== [],
            1.0,
        );
        $ignored = new IgnoredFilters($context->address, [...self::FILTERS, 'limit']);

        return $context->show(
            'history',
            ['report' => $report, 'present' => $present, 'fault' => null, 'ignored' => $ignored],
            [...$report->jsonSerialize(), 'now' => $present, 'warnings' => $ignored->warnings()],
            200,
        );
    }
}
