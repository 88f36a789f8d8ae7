<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Collection;
use QueenMonitor\Alerts\ClassJudge;
use QueenMonitor\Http\Dashboard\IgnoredFilters;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\ClassStates;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\FlameView;
use QueenMonitor\Native\Requests\ShownClasses;
use QueenMonitor\Wording\ClassConditions;
use Symfony\Component\HttpFoundation\Response;

final class JobClass
{
    #[Page('jobs/class', 'class', hasWindow: true)]
    public function __invoke(PageContext $context, RelatedFindings $related, ClassJudge $judge): Response
    {
        [$address, $reports] = [$context->address, $context->reports];
        $class = $address->get('name');
        if ($class === null) {
            return $context->lacks('name');
        }

        $report = $reports->jobs($context->period(), $address->get('queue'), $class);
        $listed = $report?->classes === [] ? $reports->jobs($context->period())->classes ?? [] : [];
        $shown = new ShownClasses([$class, ...array_column($listed, 'class')]);
        $states = $reports->through(static fn(Reports $native): ClassStates => $judge->of($native, $shown));
        if ($report?->classes === []) {
            $notable = array_column((new ClassConditions($states))->notable(), 'class');
            $class = (new Search($class))->among([...array_column($listed, 'class'), ...$notable]);
            $report = $reports->jobs($context->period(), $address->get('queue'), $class);
        }
        $groups = Collection::make($reports->failures($context->period())->groups ?? [])
            ->whereStrict('class', $class)
            ->sortByDesc('lastSeen')
            ->values()
            ->all();
        $profile = $reports->profile(
            $context->period(),
            $class,
            new FlameView(
                unfolded: $address->get('frames') === 'all',
                zoom: $address->get('zoom'),
                find: $address->get('find'),
            ),
        );
        $judged = Collection::make($states->classes ?? [])->firstWhere('class', '===', $class);
        $ignored = new IgnoredFilters($address, ['name', ...Jobs::FILTERS, 'frames', 'zoom', 'find', 'listed']);

        return $context->show(
            'class',
            [
                'judged' => $judged,
                'ignored' => $ignored,
                'related' => $related->beside($context, $judged->findings ?? []),
                'class' => $class,
                'report' => $report,
                'taken' => $report,
                'groups' => $groups,
                'profile' => $profile,
            ],
            $report === null
                ? []
                : [
                    ...$report->jsonSerialize(),
                    'condition' => $judged?->condition,
                    'findings' => $judged->findings ?? [],
                    'groups' => $groups,
                    'profile' => $profile,
                    'warnings' => $ignored->warnings(),
                ],
        );
    }
}
