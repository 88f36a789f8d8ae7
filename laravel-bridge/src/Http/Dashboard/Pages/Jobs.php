<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Collection;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\ClassJudge;
use QueenMonitor\Http\Dashboard\IgnoredFilters;
use QueenMonitor\Http\Dashboard\Outcomes;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\ClassLine;
use QueenMonitor\Native\Answers\ClassStates;
use QueenMonitor\Native\Answers\JudgedClass;
use QueenMonitor\Native\Reports;
use QueenMonitor\Wording\ClassConditions;
use Symfony\Component\HttpFoundation\Response;

final class Jobs
{
    /** @var array<string, string> */
    private const COLUMNS = [
        'class' => 'Class',
        ...Outcomes::LABELS,
        'per_minute' => 'Per min',
        'current_per_minute' => 'Now',
        'avg_ms' => 'Average',
        'p95_ms' => 'p95',
        'max_ms' => 'Longest',
        'share' => 'Worker time',
    ];

    public const FILTERS = ['queue', 'search', 'sort', 'order'];

    private const RUNTIMES = ['avg_ms', 'p95_ms', 'max_ms'];

    #[Page(
        'jobs',
        menu: 'Jobs',
        icon: 'm10 3 7 3.5-7 3.5-7-3.5zM3 10l7 3.5 7-3.5M3 13.5 10 17l7-3.5',
        tab: 'Classes',
        hasWindow: true,
        listQuery: [...self::FILTERS, 'page'],
    )]
    public function __invoke(PageContext $context, ClassJudge $judge): Response
    {
        $address = $context->address;
        $report = $context->reports->jobs($context->period(), $address->get('queue'));
        $conditions = new ClassConditions(
            $report === null
                ? null
                : $context->reports->through(static fn(Reports $reports): ClassStates => $judge->ofReport(
                    $reports,
                    $report,
                    $address->get('queue'),
                )),
        );
        $ignored = new IgnoredFilters($address, self::FILTERS);

        $search = new Search($address->get('search'));
        $sort = $address->get('sort') ?? '';
        $sort = array_key_exists($sort, self::COLUMNS) ? $sort : 'processed';
        $descending = ($address->get('order') ?? ($sort === 'class' ? 'asc' : 'desc')) !== 'asc';

        $classes = Collection::make($report->classes ?? [])
            ->filter(static fn(ClassLine $line): bool => $search->isIn($line->class))
            ->sortBy(Str::camel($sort), $sort === 'class' ? SORT_NATURAL | SORT_FLAG_CASE : SORT_NUMERIC, $descending)
            // A dash is neither the least nor the most, so it comes last in both orders.
            ->sortBy(static fn(ClassLine $line): bool => in_array($sort, self::RUNTIMES, true)
                ? $line->timed === 0
                : data_get($line, Str::camel($sort)) === null);
        $paging = new Paging($classes->all(), 50, $address);

        return $context->show(
            'jobs',
            [
                'report' => $report,
                'taken' => $report,
                'paging' => $paging,
                'conditions' => $conditions,
                'notable' => array_filter($conditions->notable(), static fn(JudgedClass $own): bool => $search->isIn($own->class)),
                'ignored' => $ignored,
                'columns' => $report?->totals->currentPerMinute === null
                    ? array_diff_key(self::COLUMNS, ['current_per_minute' => true])
                    : self::COLUMNS,
                'sort' => $sort,
                'descending' => $descending,
                'search' => $search->text,
            ],
            $report === null
                ? []
                : [
                    ...$report->jsonSerialize(),
                    ...$paging->json('classes'),
                    'classes' => array_map(
                        $conditions->line(...),
                        array_slice($classes->values()->all(), $paging->offset, count($paging->rows)),
                    ),
                    ...$conditions->beside($report),
                    'warnings' => $ignored->warnings(),
                ],
        );
    }
}
