<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Support\Collection;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Unavailable;

/** Whoever follows an alert's link finds the alert on that page, as the judge has it now. */
final readonly class RelatedFindings
{
    public function __construct(
        private Incidents $incidents,
        private Judge $judge,
    ) {}

    /**
     * @param array<string, string> $query
     * @return list<Finding> The one that the address asks for, and the open incidents that link to this page.
     */
    public function of(PageContext $context, string $page, array $query = []): array
    {
        return $this->among($context, $this->linkedHere($context->reports, $page, $query));
    }

    /**
     * @param list<Finding> $own Those of the page's subject. The first is shown as its state.
     * @return list<Finding> The rest of them, and any other that the address asks for.
     */
    public function beside(PageContext $context, array $own): array
    {
        $isOwn = in_array($context->address->get('incident'), array_column($own, 'id'), true);

        return [
            ...($isOwn ? [] : $this->among($context, [])),
            ...array_filter(
                array_slice($own, 1),
                static fn(Finding $finding): bool => $finding->partOf !== $own[0]->id,
            ),
        ];
    }

    /**
     * A link from an earlier message may name what has since become an effect.
     *
     * @param list<Finding> $findings
     */
    public static function leadOf(?string $id, array $findings): ?string
    {
        return array_column($findings, 'partOf', 'id')[(string) $id] ?? $id;
    }

    /**
     * @param list<string> $ids
     * @return list<Finding>
     */
    private function among(PageContext $context, array $ids): array
    {
        $asked = $context->address->get('incident');
        $ids = array_filter([$asked, ...$ids], is_string(...));
        // The judge measures every queue, which these pages otherwise have no need of.
        if ($ids === []) {
            return [];
        }

        /** @var list<Finding> */
        return array_values(
            Collection::make($this->judge->current($context->reports->native)->findings)
                ->whereInStrict('id', $ids)
                ->sortBy(static fn(Finding $finding): bool => $finding->id !== $asked)
                ->all(),
        );
    }

    /**
     * @param array<string, string> $query
     * @return list<string>
     */
    private function linkedHere(PageReports $reports, string $page, array $query): array
    {
        try {
            $open = $reports->fleet() === null ? [] : $this->incidents->listing($reports->native, 0)->open;
        } catch (Unavailable) {
            // The Alerts page and the verdict name the fault, and this page's own figures do not depend on it.
            return [];
        }
        // A class's failures are what the Failures page lists anyway.
        $linksHere = static fn(IncidentLine $line): bool => (
            $line->kind !== 'failures'
            && $line->link->page === $page
            && array_diff_assoc($query, $line->link->query) === []
        );

        return array_column(array_filter($open, $linksHere), 'id');
    }
}
