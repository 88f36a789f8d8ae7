<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Collection;
use QueenMonitor\Actions\WorkerControls;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Unavailable;
use Symfony\Component\HttpFoundation\Response;

final class Workers
{
    #[Change('workers/restart')]
    public function restart(PageContext $context, Form $form, WorkerControls $controls): Response
    {
        $page = $context->address->to('workers');
        $restart = static fn(): array => $form->act($context->reports->native, $controls->restart(), $page);

        return $form->submit($restart, $page);
    }

    #[Page('workers', menu: 'Workers', icon: 'M3 3.5h14v5H3zM3 11.5h14v5H3zM6 6h.01M6 14h.01')]
    public function __invoke(PageContext $context, RelatedFindings $related): Response
    {
        $report = $context->reports->workers();

        // Supervisors may publish to another server than the store, so their outage is not the page's.
        [$supervisors, $supervisorProblem] = [[], null];
        try {
            $supervisors = $report === null ? [] : $context->reports->native->supervisors()->instances;
        } catch (Unavailable $problem) {
            $supervisorProblem = $problem->getMessage();
        }

        // Those in trouble or on an old release lead, or in a large fleet they could be on any page.
        $leads = static fn(WorkerLine $own): array => [$own->condition->level === 'warning', $own->isOutdated];
        $workers = Collection::make($report->workers ?? [])->sortByDesc($leads)->all();
        $paging = new Paging($workers, 100, $context->address);

        return $context->show(
            'workers',
            [
                'related' => $related->of($context, 'workers'),
                'report' => $report,
                'paging' => $paging,
                'stops' => new Paging($report->stops ?? [], 10, $context->address, 'stops_page'),
                'instances' => $supervisors,
                'supervisorProblem' => $supervisorProblem,
            ],
            $report === null
                ? []
                : [
                    ...$report->jsonSerialize(),
                    ...$paging->json('workers'),
                    'supervisors' => $supervisorProblem === null ? $supervisors : null,
                    'supervisors_error' => $supervisorProblem,
                ],
        );
    }
}
