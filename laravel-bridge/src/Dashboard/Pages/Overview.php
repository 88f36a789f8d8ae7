<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use InvalidArgumentException;
use QueenMonitor\Alerts\OpenAlerts;
use QueenMonitor\Dashboard\Freshness;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Dashboard\QueueState;
use QueenMonitor\Dashboard\Verdict;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Queues\Thresholds;
use Symfony\Component\HttpFoundation\Response;

final class Overview
{
    public function __invoke(
        PageContext $context,
        QueueReport $backlog,
        Thresholds $thresholds,
        OpenAlerts $open,
    ): Response {
        [$reports, $window] = [$context->reports, $context->address->window()];
        $hour = $reports->jobs('1h');
        $report = $window === '1h' ? $hour : $reports->jobs($window);
        $failures = $reports->failures($window);
        $alerts = $reports->through($open->all(...)) ?? [];
        $hosts = $reports->fleet()->hosts ?? [];
        $workers = $hosts === [] && !$context->settings->bool('counting')
            ? null
            : (int) array_sum(array_column($hosts, 'workers'));

        [$queues, $thresholdProblem] = [[], null];
        foreach ($backlog->measure($reports->fleetAnswer(), $reports->native) as $row) {
            try {
                $queues[] = QueueState::of($row, $thresholds->for($row['connection'], $row['queue']));
            } catch (InvalidArgumentException $problem) {
                [$queues[], $thresholdProblem] = [QueueState::of($row, null), $problem->getMessage()];
            }
        }
        usort(
            $queues,
            static fn(QueueState $a, QueueState $b): int => ($a->trouble === null) <=> ($b->trouble === null),
        );

        return $context->show(
            'overview',
            [
                'verdict' => Verdict::of(Freshness::of($reports), $queues, $alerts, $hour?->totals, $workers),
                'alerts' => $alerts,
                'report' => $report,
                'groups' => array_slice($failures->groups ?? [], 0, 5),
                'queues' => $queues,
                'thresholdProblem' => $thresholdProblem,
                'workers' => $workers,
                'busy' => array_sum(array_column($hosts, 'busy')),
            ],
            ['jobs' => $report],
        );
    }
}
