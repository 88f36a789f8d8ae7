<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Answers\RepeatCrasher;
use QueenMonitor\Dashboard\Paging;
use QueenMonitor\Dashboard\Screen;

final class Failures
{
    public function __invoke(Screen $screen): Response
    {
        $address = $screen->address;
        $report = $screen->readings->failures($address->window());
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

        return $screen->show('failures', [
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
