<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\Judge;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\Finding;
use Symfony\Component\HttpFoundation\Response;

/** Shows the judge's result, and judges nothing itself. */
final class Overview
{
    private const SHOWN_INCIDENTS = 3;

    #[Page(
        '',
        'overview',
        menu: 'Overview',
        icon: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
        hasWindow: true,
    )]
    public function __invoke(PageContext $context, Judge $judge): Response
    {
        [$address, $reports, $period] = [$context->address, $context->reports, $context->period()];
        $judgement = $judge->current($reports->native);
        // The verdict quotes the last hour's figures as they are now.
        if ($period->window === '1h') {
            $reports->readAfresh();
        }
        [$report, $failures] = [$reports->jobs($period), $reports->failures($period)];

        $queues = Queues::sought($judgement, $address);

        // The one that an alert's link asks for leads.
        [$asked, $kind] = [
            RelatedFindings::leadOf($address->get('incident'), $judgement->findings),
            $address->get('kind'),
        ];
        $leads = array_filter($judgement->findings, static fn(Finding $finding): bool => $finding->partOf === null);
        usort($leads, static fn(Finding $a, Finding $b): int => ($b->id === $asked) <=> ($a->id === $asked));
        $listed = $kind === 'all'
            ? $leads
            : array_filter($judgement->findings, static fn(Finding $own): bool => $own->kind === $kind);
        // Other notices are about the set-up, and would be there every day.
        $isIncident = static fn(Finding $own): bool => (
            $own->severity !== 'notice'
            || $own->kind === 'failures'
            || $own->since !== null
            || $own->id === $asked
        );
        $shown = $listed ?: array_slice(array_filter($leads, $isIncident), 0, self::SHOWN_INCIDENTS);

        return $context->show(
            'overview',
            [
                'judgement' => $judgement,
                'findings' => new Paging($shown, 20, $address, 'findings_page'),
                'isListing' => $listed !== [],
                'isGone' => $asked !== null && $asked !== ($leads[0]->id ?? null),
                'asked' => $asked,
                'others' => $listed === []
                    ? array_diff_key(array_column($leads, null, 'id'), array_column($shown, null, 'id'))
                    : [],
                'judgedKinds' => array_column($shown, 'kind', 'kind'),
                'paging' => $queues,
                'search' => (new Search($address->get('search')))->text,
                'report' => $report,
                'taken' => $report,
                'groups' => array_slice($failures->groups ?? [], 0, 5),
            ],
            [...$judgement->jsonSerialize(), ...$queues->json('queues'), 'jobs' => $report],
        );
    }
}
