<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\Paging;
use QueenMonitor\Native\Unavailable;
use Symfony\Component\HttpFoundation\Response;

final class Workers
{
    public function __invoke(PageContext $context): Response
    {
        $report = $context->reports->workers();

        // Supervisors may publish to another server than the store, so their outage is not the page's.
        [$supervisors, $supervisorProblem] = [[], null];
        try {
            $supervisors = $report === null ? [] : $context->reports->native->supervisors()->instances;
        } catch (Unavailable $problem) {
            $supervisorProblem = $problem->getMessage();
        }

        $paging = new Paging($report->workers ?? [], 100, $context->address);

        return $context->show(
            'workers',
            [
                'report' => $report,
                'paging' => $paging,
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
