<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Str;
use InvalidArgumentException;
use QueenMonitor\Alerts\Checks\PoisonJobs;
use QueenMonitor\Alerts\Checks\QueueChecks;
use QueenMonitor\Alerts\Checks\UnreadableQueues;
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
 * @phpstan-import-type Row from QueueReport
 * @phpstan-import-type Failures from \QueenMonitor\Failures\FailuresCommand
 */
final readonly class AlertRun
{
    /** Nobody waits for this command, and a server that hangs must not cost the other queues their check. */
    private const BUDGET_SECONDS = INF;

    public function __construct(
        private Settings $settings,
        private QueueReport $queues,
        private Thresholds $thresholds,
        private QueueChecks $queueChecks,
        private UnreadableQueues $unreadableQueues,
        private PoisonJobs $poisonJobs,
        private Routes $routes,
    ) {}

    /** @return array{checked: int, alerts: list<Alert>, errors: list<string>} */
    public function perform(Reports $reports, Deliveries $deliveries): array
    {
        $notebook = new Notebook($reports);
        [$fleet, $failures, $storeFault] = [null, null, null];
        try {
            $fleet = $reports->ask('fleet');
            /** @var Failures $failures */
            $failures = $reports->ask('failures', ['window' => '1h']);
        } catch (Unavailable $unavailable) {
            $storeFault = $unavailable->getMessage();
            if ($unavailable->kind !== 'damaged') {
                $notebook->leaveStore();
            }
        }

        $rows = $this->measure($fleet, $reports, $notebook);
        $observations = [
            $this->store($storeFault, $rows),
            $this->unreadableQueues->observe($rows, $notebook),
            ...$this->queueChecks->observe($rows, $notebook),
            $this->poisonJobs->observe($failures['repeat_crashers'] ?? null, $rows),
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

        $errors = [
            $storeFault,
            $this->thresholdProblem(),
            ...$this->settings->problems('wait_threshold', 'alerts.', 'notifications.'),
            ...$this->routes->problems(),
        ];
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

    /**
     * Only the store knows which queues were worked. Without it they would drop off the list, and seem to recover.
     *
     * @param array<string, mixed>|null $fleet
     * @return list<Row>
     */
    private function measure(?array $fleet, Reports $reports, Notebook $notebook): array
    {
        if ($fleet === null) {
            /** @var list<array{string, string}> $remembered */
            $remembered = $notebook->read('queues');

            return $this->queues->measure(null, $reports, self::BUDGET_SECONDS, $remembered);
        }
        $rows = $this->queues->measure($fleet, $reports, self::BUDGET_SECONDS);
        $names = array_map(static fn(array $row): array => [$row['connection'], $row['queue']], $rows);
        $notebook->update('queues', static fn(): array => $names);

        return $rows;
    }

    /** @param list<Row> $rows */
    private function store(?string $fault, array $rows): Observation
    {
        if (!$this->settings->bool('alerts.store')) {
            return Observation::unmeasured(Kind::Store);
        }
        if ($fault === null) {
            return new Observation(Kind::Store, []);
        }

        $down = array_filter($rows, static fn(array $row): bool => $row['error'] !== null);
        $jobs = $down === []
            ? 'The queues can still be reached.'
            : 'These queues cannot be reached either, so their jobs may have stopped: '
            . Str::limit(implode(', ', array_map(QueueChecks::subject(...), $down)), 300)
            . '.';
        $detail = "{$fault}\n{$jobs}\nUntil the store is back, failures and missing workers raise no alert.";

        return new Observation(Kind::Store, [
            new Alert(
                Kind::Store,
                'store',
                'Queen Monitor cannot read its store',
                $detail,
                new StoreUnreadable($fault),
            ),
        ]);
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
