<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Metrics;

use Illuminate\Contracts\Container\Container;
use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Horizon;
use QueenMonitor\Native\Requests\QueueProbe;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Store\Brokers;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\QueueReport;
use QueenMonitor\Sources\Sight\Coverage;
use Throwable;

/** Gathers what only Laravel can find out, and has the extension render the page. */
final class MetricsPage
{
    private const HORIZON_MASTERS = 'Laravel\Horizon\Contracts\MasterSupervisorRepository';

    public function __construct(
        private readonly Container $container,
        private readonly Settings $settings,
        private readonly Connections $connections,
        private readonly QueueReport $queues,
        private readonly FaultLog $faults,
        private readonly Deadline $deadline,
        private readonly BoundedRedis $redis,
        private readonly Coverage $coverage,
    ) {}

    /**
     * @param bool $byScraper whether the caller keeps a history, and so must meet each new series at zero
     * @throws Unavailable if the store cannot be read
     */
    public function render(Reports $reports, bool $byScraper, float $probeSeconds): string
    {
        $this->deadline->allow($probeSeconds);
        // Drivers that have no groups get Queen's usual one, so that one autoscaler query serves every driver.
        $probes = array_map(
            static fn(QueueFact $queue): QueueProbe => QueueProbe::from([
                ...$queue->jsonSerialize(),
                'consumer_group' => $queue->consumerGroup ?? Brokers::USUAL_GROUP,
            ]),
            $this->queues->gather($reports)->seenAs($this->coverage->of($reports))->queues,
        );

        return $reports->metrics(
            probes: $probes,
            horizon: $this->settings->bool('metrics.horizon_names') ? new Horizon($this->horizonMasters()) : null,
            byScraper: $byScraper,
            aliases: $this->connections->aliases(),
        );
    }

    private function horizonMasters(): ?int
    {
        if (!$this->container->bound(self::HORIZON_MASTERS)) {
            return null;
        }
        try {
            // Horizon's own connection has no timeout, so first see that its server answers.
            if (config('database.redis.horizon') !== null) {
                $this->redis->use('horizon', static fn(Connection $redis): mixed => $redis->command('exists', [
                    'masters',
                ]));
            }

            return count((array) $this->container->call(self::HORIZON_MASTERS . '@all'));
        } catch (Throwable $fault) {
            $this->faults->report($fault);

            return null;
        }
    }
}
