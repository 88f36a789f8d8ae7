<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Http\Request;
use Illuminate\Support\Collection;
use QueenMonitor\Alerts\Incidents;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Paging;
use QueenMonitor\Http\Dashboard\RelatedFindings;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Requests\SilenceOrder;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Wording\LocalTime;
use Symfony\Component\HttpFoundation\Response;

/** Incidents are as old as the last check, so the page also shows the verdict: an empty list must not look healthy. */
final class Alerts
{
    private const HISTORY_PER_PAGE = 25;

    /** Findings that mean an alert may not be sent. */
    private const ABOUT_ALERTING = ['check_stopped', 'check_not_run', 'alert_state', 'configuration'];

    #[Page('alerts', menu: 'Alerts', icon: 'M3.5 14.5h13L15 12V8A5 5 0 0 0 5 8v4zM8.5 17.25h3', tab: 'Incidents')]
    public function __invoke(PageContext $context, Judge $judge, Incidents $incidents): Response
    {
        $address = $context->address;
        $judgement = $judge->current($context->reports->native);
        // One more than the page takes, which tells whether there is a next.
        $historyLimit = (min(max(1, (int) $address->get('history_page')), 10_000) * self::HISTORY_PER_PAGE) + 1;
        try {
            [$listing, $problem] = [$incidents->listing($context->reports->native, $historyLimit), null];
        } catch (Unavailable $fault) {
            [$listing, $problem] = [null, $fault->getMessage()];
        }

        // The judge has them gravest first, and the one that a link asks for leads.
        $rank = array_flip(array_column($judgement->findings, 'id'));
        $asked = RelatedFindings::leadOf($address->get('incident'), $judgement->findings);
        $open = new Paging(
            Collection::make($listing->open ?? [])->sortBy(static fn(IncidentLine $line): int => $line->id === $asked
                ? -1
                : $rank[$line->id] ?? PHP_INT_MAX)->all(),
            10,
            $address,
        );
        $history = new Paging($listing->history ?? [], self::HISTORY_PER_PAGE, $address, 'history_page');

        return $context->show(
            'alerts',
            [
                'judgement' => $judgement,
                'current' => array_column($judgement->findings, null, 'id'),
                'obstacles' => array_filter($judgement->findings, static fn(Finding $finding): bool => in_array(
                    $finding->kind,
                    self::ABOUT_ALERTING,
                    true,
                )),
                'listing' => $listing,
                'remembered' => array_filter(
                    $judgement->findings,
                    static fn(Finding $finding): bool => $finding->since !== null && $finding->partOf === null,
                ),
                'problem' => $problem,
                'open' => $open,
                'history' => $history,
            ],
            [
                ...(
                    $listing === null
                        ? []
                        : [
                            ...$listing->jsonSerialize(),
                            ...$open->json('open'),
                            'history' => $history->rows,
                            'history_is_cut' => $history->page < $history->pages,
                        ]
                ),
                'verdict' => $judgement->verdict,
                'may_manage' => $context->mayManage(),
            ],
        );
    }

    #[Change('alerts/acknowledge')]
    #[Change('alerts/close')]
    #[Change('alerts/unsilence')]
    public function change(PageContext $context, Form $form, Incidents $incidents, Request $request): Response
    {
        /** @var 'acknowledge'|'close'|'unsilence' $action */
        $action = basename($request->path());
        $page = $context->address->to('alerts');
        $change = static fn(): array => [
            $incidents->change($context->reports->native, $action, $form->text('id'), $form->author()),
            $page,
        ];

        return $form->submit($change, $page);
    }

    #[Change('alerts/silence')]
    public function silence(PageContext $context, Form $form, Incidents $incidents): Response
    {
        $page = $context->address->to('alerts');

        return $form->submit(
            static function () use ($context, $form, $incidents, $page): array {
                $made = $incidents->silence(
                    $context->reports->native,
                    new SilenceOrder(
                        $form->text('kind'),
                        $form->text('queue'),
                        $form->text('class'),
                        $form->text('for'),
                        $form->text('reason'),
                        $form->author(),
                    ),
                );

                return [
                    'Silenced until ' . LocalTime::format($made->silence->until, 'D j M, H:i') . '.',
                    $page,
                    array_filter(['warnings' => $made->hints]),
                ];
            },
            $page,
            ['kind', 'queue', 'class', 'for', 'reason'],
        );
    }
}
