<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use Illuminate\Support\Collection;
use Illuminate\Support\Str;
use QueenMonitor\Answers\ClassLine;
use QueenMonitor\Dashboard\Outcomes;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\Paging;

final class Jobs
{
    /** @var array<string, string> */
    private const COLUMNS = [
        'class' => 'Class',
        ...Outcomes::LABELS,
        'per_minute' => 'Per min',
        'avg_ms' => 'Average',
        'p95_ms' => 'p95',
        'max_ms' => 'Longest',
        'share' => 'Worker time',
    ];

    public function __invoke(PageContext $context): Response
    {
        $address = $context->address;
        $report = $context->reports->jobs($address->window(), $address->get('queue'));

        $search = trim($address->get('search') ?? '');
        $sort = $address->get('sort') ?? '';
        $sort = array_key_exists($sort, self::COLUMNS) ? $sort : 'processed';
        $descending = ($address->get('order') ?? ($sort === 'class' ? 'asc' : 'desc')) !== 'asc';

        $classes = Collection::make($report->classes ?? [])
            ->filter(static fn(ClassLine $line): bool => mb_stripos($line->class, ltrim($search, '\\')) !== false)
            ->sortBy(Str::camel($sort), $sort === 'class' ? SORT_NATURAL | SORT_FLAG_CASE : SORT_NUMERIC, $descending);

        return $context->show('jobs', [
            'report' => $report,
            'paging' => new Paging($classes->all(), 50, $address),
            'columns' => self::COLUMNS,
            'sort' => $sort,
            'descending' => $descending,
            'search' => $search,
        ]);
    }
}
