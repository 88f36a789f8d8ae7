<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Alerts\RuleBook;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Native\Reports;
use QueenMonitor\Sources\Past\Moments;
use Symfony\Component\HttpFoundation\Response;

/** What waited and ran at a past moment, on one queue or on all. */
final class PastMoment
{
    #[Page('queues/moment')]
    public function __invoke(PageContext $context, Moments $moments, RuleBook $rules): Response
    {
        $at = $context->address->get('at');
        $read = static function (Reports $reports) use ($context, $moments, $rules, $at): array {
            $moment = $moments->at($reports, (string) $at, $rules->forJudge(), $context->address->get('name'));

            return [
                ['moment' => $moment],
                [
                    'moment' => $moment,
                    'queues' => $moment->report->queues,
                    'workers' => $moment->report->workers->workers,
                ],
            ];
        };

        return $at === null ? $context->lacks('at') : $context->attempt('moment', $read);
    }
}
