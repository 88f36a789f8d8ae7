<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Collection;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Requests\FlameView;
use Symfony\Component\HttpFoundation\Response;

final class JobClass
{
    #[Page('jobs/class', 'class', hasWindow: true)]
    public function __invoke(PageContext $context, RelatedFindings $related): Response
    {
        [$address, $reports] = [$context->address, $context->reports];
        $class = $address->get('name');
        if ($class === null) {
            return $context->lacks('name');
        }

        $report = $reports->jobs($address->window(), $address->get('queue'), $class);
        if ($report?->classes === []) {
            $class = (new Search($class))->among(array_column(
                $reports->jobs($address->window())->classes ?? [],
                'class',
            ));
            $report = $reports->jobs($address->window(), $address->get('queue'), $class);
        }
        $groups = Collection::make($reports->failures($address->window())->groups ?? [])
            ->whereStrict('class', $class)
            ->sortByDesc('lastSeen')
            ->values()
            ->all();
        $profile = $reports->profile(
            $address->window(),
            $class,
            new FlameView(
                unfolded: $address->get('frames') === 'all',
                zoom: $address->get('zoom'),
                find: $address->get('find'),
            ),
        );

        return $context->show(
            'class',
            [
                'related' => $related->of($context, 'class', ['name' => $class]),
                'class' => $class,
                'report' => $report,
                'groups' => $groups,
                'profile' => $profile,
            ],
            $report === null ? [] : [...$report->jsonSerialize(), 'groups' => $groups, 'profile' => $profile],
        );
    }
}
