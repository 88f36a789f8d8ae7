<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Answers\RepeatCrasher;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\Paging;

final class Failures
{
    public function __invoke(PageContext $context): Response
    {
        $address = $context->address;
        $report = $context->reports->failures($address->window());
        [$class, $search] = [$address->get('class'), trim($address->get('exception') ?? '')];

        $classes = array_unique(array_column($report->groups ?? [], 'class'));
        sort($classes, SORT_STRING);

        $groups = [];
        foreach ($report->groups ?? [] as $group) {
            $cause = "{$group->summary}\n{$group->exception}\n{$group->message}";
            if (($class === null || $group->class === $class) && mb_stripos($cause, ltrim($search, '\\')) !== false) {
                $groups[] = $group;
            }
        }

        return $context->show('failures', [
            'report' => $report,
            'paging' => new Paging($groups, 25, $address),
            'crashers' => array_filter(
                $report->repeatCrashers ?? [],
                static fn(RepeatCrasher $job): bool => $search === '' && ($class === null || $job->class === $class),
            ),
            'classes' => $classes,
            'class' => $class,
            'search' => $search,
        ]);
    }
}
