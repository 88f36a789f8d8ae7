<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Response;
use Illuminate\Support\Collection;
use QueenMonitor\Dashboard\Screen;

final class JobClass
{
    public function __invoke(Screen $screen): Response|RedirectResponse
    {
        [$address, $readings] = [$screen->address, $screen->readings];
        $class = $address->get('name');
        if ($class === null) {
            return new RedirectResponse($address->to('jobs'));
        }

        $report = $readings->jobs($address->window(), $address->get('queue'), $class);
        $failures = $readings->failures($address->window());

        return $screen->show('class', [
            'class' => $class,
            'report' => $report,
            'groups' => Collection::make($failures->groups ?? [])
                ->whereStrict('class', $class)
                ->sortByDesc('lastSeen')
                ->all(),
        ]);
    }
}
