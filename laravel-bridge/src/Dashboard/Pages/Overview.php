<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use InvalidArgumentException;
use QueenMonitor\Alerts\OpenAlerts;
use QueenMonitor\Dashboard\Freshness;
use QueenMonitor\Dashboard\QueueState;
use QueenMonitor\Dashboard\Screen;
use QueenMonitor\Dashboard\Verdict;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Queues\Thresholds;

final class Overview
{
    public function __invoke(Screen $screen, QueueReport $backlog, Thresholds $thresholds, OpenAlerts $open): Response
    {
        [$readings, $window] = [$screen->readings, $screen->address->window()];
        $hour = $readings->jobs('1h');
        $report = $window === '1h' ? $hour : $readings->jobs($window);
        $failures = $readings->failures($window);
        $alerts = $readings->through($open->all(...)) ?? [];
        $hosts = $readings->fleet()->hosts ?? [];
        $workers = $hosts === [] && !$screen->settings->bool('counting')
            ? null
            : (int) array_sum(array_column($hosts, 'workers'));

        [$queues, $thresholdProblem] = [[], null];
        foreach ($backlog->measure($readings->fleetAnswer(), $readings->reports) as $row) {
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

        return $screen->show('overview', [
            'verdict' => Verdict::of(Freshness::of($readings), $queues, $alerts, $hour?->totals, $workers),
            'alerts' => $alerts,
            'report' => $report,
            'groups' => array_slice($failures->groups ?? [], 0, 5),
            'queues' => $queues,
            'thresholdProblem' => $thresholdProblem,
            'workers' => $workers,
            'busy' => array_sum(array_column($hosts, 'busy')),
        ]);
    }
}
