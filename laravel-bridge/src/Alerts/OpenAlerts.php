<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Answers\IncidentLine;
use QueenMonitor\Native\Reports;

final readonly class OpenAlerts
{
    public function __construct(
        private Incidents $incidents,
    ) {}

    /** @return list<array{kind: string, title: string, detail: string, since: int}> */
    public function all(Reports $reports): array
    {
        return array_map(static fn(IncidentLine $open): array => [
            'kind' => $open->kind,
            'title' => $open->title,
            'detail' => "{$open->message}\n{$open->cure}",
            'since' => $open->since,
        ], $this->incidents->listing($reports, 0)->open);
    }
}
