<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Answers\IncidentLine;
use QueenMonitor\Native\Unavailable;

/** Whoever follows an alert's link finds the alert on that page. */
final readonly class RelatedIncidents
{
    public function __construct(
        private Incidents $incidents,
    ) {}

    /**
     * @param array<string, string> $query
     * @return list<IncidentLine> Those that are open and link to this page.
     */
    public function of(PageReports $reports, string $page, array $query = []): array
    {
        try {
            $open = $reports->fleet() === null ? [] : $this->incidents->listing($reports->native, 0)->open;
        } catch (Unavailable) {
            // The Alerts page and the verdict name the fault, and this page's own figures do not depend on it.
            return [];
        }

        return array_values(array_filter(
            $open,
            static fn(IncidentLine $line): bool => $line->link->page === $page && array_diff_assoc($query, $line->link->query) === [],
        ));
    }
}
