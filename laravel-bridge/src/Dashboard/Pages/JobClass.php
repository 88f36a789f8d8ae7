<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Response;
use Illuminate\Support\Collection;
use QueenMonitor\Dashboard\PageContext;

final class JobClass
{
    public function __invoke(PageContext $context): Response|RedirectResponse
    {
        [$address, $reports] = [$context->address, $context->reports];
        $class = $address->get('name');
        if ($class === null) {
            return new RedirectResponse($address->to('jobs'));
        }

        $report = $reports->jobs($address->window(), $address->get('queue'), $class);
        $failures = $reports->failures($address->window());

        return $context->show('class', [
            'class' => $class,
            'report' => $report,
            'groups' => Collection::make($failures->groups ?? [])
                ->whereStrict('class', $class)
                ->sortByDesc('lastSeen')
                ->all(),
        ]);
    }
}
