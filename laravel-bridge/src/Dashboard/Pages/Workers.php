<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Dashboard\Paging;
use QueenMonitor\Dashboard\Screen;
use QueenMonitor\Native\Unavailable;

final class Workers
{
    public function __invoke(Screen $screen): Response
    {
        $report = $screen->readings->workers();

        // Supervisors may publish to another server than the store, so their outage is not the page's.
        [$supervisors, $supervisorProblem] = [[], null];
        try {
            $supervisors = $report === null ? [] : $screen->readings->reports->supervisors()->instances;
        } catch (Unavailable $problem) {
            $supervisorProblem = $problem->getMessage();
        }

        return $screen->show('workers', [
            'report' => $report,
            'paging' => new Paging($report->workers ?? [], 100, $screen->address),
            'instances' => $supervisors,
            'supervisorProblem' => $supervisorProblem,
        ]);
    }
}
