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
        /** @var array{workers: list<mixed>, hosts: list<mixed>}|null $report */
        $report = $screen->readings->live('workers');

        // Supervisors may publish to another server than the store, so their outage is not the page's.
        [$supervisors, $supervisorProblem] = [[], null];
        try {
            $supervisors = $report === null ? [] : $screen->readings->reports->ask('supervisors');
        } catch (Unavailable $problem) {
            $supervisorProblem = $problem->getMessage();
        }

        return $screen->show('workers', [
            'report' => $report,
            'paging' => new Paging($report['workers'] ?? [], 100, $screen->address),
            'instances' => $supervisors['instances'] ?? [],
            'supervisorProblem' => $supervisorProblem,
        ]);
    }
}
