<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Table;
use QueenMonitor\Native\Answers\ActionLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Wording\ActionWords;
use Symfony\Component\HttpFoundation\Response;

/** The audit list. */
final class ActionList
{
    #[Page('actions', tab: 'Actions', under: 'alerts')]
    public function __invoke(PageContext $context): Response
    {
        return $context->list('actions', 'Actions', static function (Reports $reports) use ($context): array {
            $listing = $reports->actions(before: $context->address->get('before'), limit: 50);
            $row = static fn(ActionLine $action): array => [
                'What' => $context->part('link', [
                    'href' => $context->address->to('actions/action', ['id' => $action->id]),
                    'text' => ActionWords::name($action),
                    'remark' => $action->subject,
                ]),
                'Who' => $action->by,
                'State' => $context->part('action-state', ['action' => $action]),
                'How many' => ActionWords::count($action),
                'When' => $context->part('time', ['at' => $action->startedAt]),
            ];
            $table = new Table(
                'Who did what',
                'in the last 90 days, newest first',
                'No action has been taken. Retries, discards, pauses, restarts, cancelled batches and released locks appear here.',
                array_map($row, $listing->actions),
                ['How many', 'When'],
                $listing->next,
            );

            return [$table, $listing->jsonSerialize()];
        });
    }
}
