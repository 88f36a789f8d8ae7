<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues\Probes;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\Store\Brokers;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Measurement;
use Throwable;

/** Asks the broker through the extension. Its depth includes running jobs, and it does not count delayed ones. */
final readonly class QueenProbe
{
    /** Listing makes the broker look at every partition, so pages and scrapes share one list for this long. */
    private const LIST_SECONDS = 60;

    public function __construct(
        private Application $app,
        private Brokers $brokers,
        private BoundedCache $cache,
        private Deadline $deadline,
    ) {}

    /** @param list<Target> $targets */
    public function survey(Reports $reports, string $connection, array $targets, bool $searches): ProbeResult
    {
        $broker = $this->brokers->of($connection);
        $survey = bin2hex(random_bytes(8));
        $measure = fn(Target $target): Measurement => $this->measure($reports, $broker, $survey, $target);
        $asked = array_map($measure, $targets);
        $group = $this->brokers->consumerGroup($connection);
        try {
            $names = $searches ? $this->names($reports, $broker, $connection, $group) : [];
        } catch (Unavailable $fault) {
            return new ProbeResult($asked, [], ProbeResult::failedListing($connection, $fault));
        }
        $others = array_diff($names, array_map(static fn(Target $target): string => $target->queue, $targets));
        $found = array_map($measure, Target::each($connection, array_values($others), $group));

        return new ProbeResult($asked, $found, new Listing($connection, 'complete'));
    }

    /**
     * @param array<string, mixed> $broker
     * @return list<string>
     * @throws Unavailable
     */
    private function names(Reports $reports, array $broker, string $connection, string $group): array
    {
        $key = 'queen-queues:' . sha1($connection);
        $names = $this->app->runningInConsole() ? null : $this->cache->recall($key);
        if (!is_array($names)) {
            $names = $reports->brokerQueues(broker: $broker, consumerGroup: $group)->queues;
            $this->cache->keep($key, $names, self::LIST_SECONDS);
        }

        return array_values(array_map(strval(...), $names));
    }

    /** @param array<string, mixed> $broker */
    private function measure(Reports $reports, array $broker, string $survey, Target $target): Measurement
    {
        try {
            $this->deadline->check();
            $backlog = $reports->backlog(
                broker: $broker,
                queue: $target->queue,
                consumerGroup: (string) $target->consumerGroup,
                survey: $survey,
            );
        } catch (Throwable $fault) {
            return Measurement::failed($target, $fault);
        }

        return new Measurement(
            $target,
            pending: $backlog->depth - $backlog->running,
            running: $backlog->running,
            oldestWaitSeconds: $backlog->oldestWaitSeconds,
        );
    }
}
