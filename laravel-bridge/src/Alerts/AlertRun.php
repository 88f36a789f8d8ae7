<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use InvalidArgumentException;
use QueenMonitor\Alerts\Checks\PoisonJobs;
use QueenMonitor\Alerts\Checks\QueueChecks;
use QueenMonitor\Alerts\Events\StoreUnreadable;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Queues\QueueReport;
use QueenMonitor\Queues\Thresholds;
use QueenMonitor\Settings\Settings;

/**
 * One run of the scheduled check: measure everything, then tell each route what it has not heard.
 *
 * @phpstan-import-type Failures from \QueenMonitor\Failures\FailuresCommand
 */
final readonly class AlertRun
{
    public function __construct(
        private Settings $settings,
        private QueueReport $queues,
        private Thresholds $thresholds,
        private QueueChecks $queueChecks,
        private PoisonJobs $poisonJobs,
        private Routes $routes,
    ) {}

    /** @return array{checked: int, alerts: list<Alert>, errors: list<string>} */
    public function perform(Reports $reports, Deliveries $deliveries): array
    {
        $notebook = new Notebook($reports);
        $failures = null;
        $storeFault = null;
        try {
            /** @var Failures $failures */
            $failures = $reports->ask('failures', ['window' => '1h']);
        } catch (Unavailable $unavailable) {
            $storeFault = $unavailable->getMessage();
            if ($unavailable->kind !== 'damaged') {
                $notebook->leaveStore();
            }
        }

        $rows = $this->queues->all($reports);
        $observations = [
            $this->store($storeFault),
            ...$this->queueChecks->observe($rows, $notebook),
            $this->poisonJobs->observe($failures['repeat_crashers'] ?? null),
        ];
        $groups = $failures['groups'] ?? [];
        $incidents = new Incidents($notebook, $deliveries, $this->settings);
        $digest = new FailureDigest($notebook, $deliveries, $this->settings);
        $open = [...$observations, $digest->observe($groups)];
        (new OpenAlerts())->record($notebook, $open);

        foreach ($this->routes->configured() as $route) {
            foreach ($observations as $observation) {
                $incidents->tell($route, $observation);
            }
            $digest->tell($route, $groups);
        }

        $errors = [$storeFault, $this->thresholdProblem(), ...$this->routes->problems()];
        foreach ($rows as $row) {
            $errors[] = $row['error'] === null
                ? null
                : QueueChecks::subject($row) . " could not be measured: {$row['error']}";
        }

        return [
            'checked' => count($rows),
            'alerts' => array_merge(...array_column($open, 'alerts')),
            'errors' => array_values(array_filter($errors)),
        ];
    }

    private function store(?string $fault): Observation
    {
        if (!$this->settings->bool('alerts.store')) {
            return Observation::unmeasured(Kind::Store);
        }

        return new Observation(
            Kind::Store,
            $fault === null
                ? []
                : [
                    new Alert(
                        Kind::Store,
                        'store',
                        'Queen Monitor cannot read its store',
                        "{$fault}\nJobs are not affected. Until it is back, failures and missing workers raise no alert.",
                        new StoreUnreadable($fault),
                    ),
                ],
        );
    }

    private function thresholdProblem(): ?string
    {
        try {
            $this->thresholds->configured();

            return null;
        } catch (InvalidArgumentException $problem) {
            return $problem->getMessage();
        }
    }
}
