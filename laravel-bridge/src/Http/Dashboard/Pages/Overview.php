<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\Judge;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\JudgedQueue;
use Symfony\Component\HttpFoundation\Response;

/** Shows the judge's result, and judges nothing itself. */
final class Overview
{
    /** One outage can give each of 1,000 queues the same finding, which must not bury those of other kinds. */
    private const SHOWN_OF_A_KIND = 3;

    #[Page(
        '',
        'overview',
        menu: 'Overview',
        icon: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
        hasWindow: true,
    )]
    public function __invoke(PageContext $context, Judge $judge): Response
    {
        [$address, $reports, $window] = [$context->address, $context->reports, $context->address->window()];
        $judgement = $judge->current($reports->native);
        // The verdict quotes the last hour's figures as they are now.
        if ($window === '1h') {
            $reports->readAfresh();
        }
        [$report, $failures] = [$reports->jobs($window), $reports->failures($window)];

        $search = new Search($address->get('search'));
        $isSought = static fn(JudgedQueue $queue): bool => $search->isIn(
            "{$queue->connection}:{$queue->queue}",
            $queue->label,
        );
        $queues = new Paging(array_filter($judgement->queues, $isSought), 25, $address);

        // The one that an alert's link asks for leads.
        [$asked, $kind] = [$address->get('incident'), $address->get('kind')];
        $findings = $judgement->findings;
        usort($findings, static fn(Finding $a, Finding $b): int => ($b->id === $asked) <=> ($a->id === $asked));
        $ofKind = array_filter($findings, static fn(Finding $finding): bool => $finding->kind === $kind);
        [$foremost, $leftOut] = $ofKind === [] ? self::foremost($findings) : [$ofKind, []];

        return $context->show(
            'overview',
            [
                'judgement' => $judgement,
                'findings' => new Paging($foremost, $ofKind === [] ? 100 : 20, $address, 'findings_page'),
                'isOneKind' => $ofKind !== [],
                'isGone' => $asked !== null && $asked !== ($findings[0]->id ?? null),
                'leftOut' => $leftOut,
                'judgedKinds' => array_column($judgement->findings, 'kind', 'kind'),
                'paging' => $queues,
                'search' => $search->text,
                'report' => $report,
                'groups' => array_slice($failures->groups ?? [], 0, 5),
            ],
            [...$judgement->jsonSerialize(), ...$queues->json('queues'), 'jobs' => $report],
        );
    }

    /**
     * @param list<Finding> $findings
     * @return array{list<Finding>, array<string, int>} The first of each kind, and by the id of a kind's last how many more it has.
     */
    private static function foremost(array $findings): array
    {
        [$shown, $byKind, $leftOut] = [[], [], []];
        foreach ($findings as $finding) {
            $earlier = $byKind[$finding->kind] ?? [];
            if (count($earlier) < self::SHOWN_OF_A_KIND) {
                $shown[] = $finding;
                $byKind[$finding->kind][] = $finding->id;
            } else {
                $last = (string) end($earlier);
                $leftOut[$last] = ($leftOut[$last] ?? 0) + 1;
            }
        }

        return [$shown, $leftOut];
    }
}
