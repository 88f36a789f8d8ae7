<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use Closure;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Fault;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Target;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\Facts\QueueFacts;
use QueenMonitor\Wording\Figures;
use Throwable;

/** Gathers the facts about every queue, now. */
final readonly class QueueReport
{
    public function __construct(
        private LastWorkedQueues $lastWorked,
        private QueueInventory $inventory,
        private QueueIdentity $identity,
        private ConfigurationErrors $configuration,
        private MaintenanceMode $maintenance,
        private BoundedCache $cache,
        private ManagedQueues $managed,
        private Settings $settings,
        private FaultLog $faults,
    ) {}

    /**
     * It never throws: what cannot be read is null, and the facts say why.
     *
     * @param list<array{string, string}> $alsoMeasure Connections and queues to list even if they are empty.
     */
    public function gather(Reports $reports, array $alsoMeasure = []): QueueFacts
    {
        $asked = array_map(static fn(array $name): Target => new Target(...$name), $alsoMeasure);

        return $this->facts($reports, fn(WorkerCounts $workers): array => $this->inventory->take(
            $workers->worked,
            [...$workers->workedLongAgo, ...$asked],
            $reports,
        ));
    }

    /** The same of one queue, or on the Queen driver of its consumer groups. */
    public function gatherOne(Reports $reports, Target $queue): QueueFacts
    {
        return $this->facts($reports, fn(): array => [$this->inventory->measure($queue, $reports), []]);
    }

    /** @param Closure(WorkerCounts): array{list<Measurement>, list<Listing>} $measure */
    private function facts(Reports $reports, Closure $measure): QueueFacts
    {
        [$errors, $unread, $storeError] = [$this->configuration->all(), [], null];
        try {
            $workers = $this->workers($reports);
        } catch (Unavailable $fault) {
            [$workers, $storeError] = [new WorkerCounts($this->lastWorked->recall()), $fault->getMessage()];
        }
        try {
            [$measurements, $listings] = $measure($workers);
            $measurements = $workers->isComplete ? Backoff::countAsDelayed($measurements, $reports) : $measurements;
        } catch (Throwable $fault) {
            $this->faults->report($fault);
            [$measurements, $listings] = [[], []];
            $unread[] = new Fault('queues', 'The queues could not be listed.', "See the application's log.");
        }

        [$measurements, $parked] = Parking::apart($measurements);
        $names = array_map(fn(Measurement $queue): array => $this->identity->names($queue->target), $measurements);
        try {
            $pauses = Pauses::read($this->cache, array_merge(...$names));
        } catch (Unanswered $fault) {
            $pauses = null;
            $unread[] = new Fault('pauses', "Whether queues are paused is unknown. {$fault->cause}", $fault->cure);
        }
        try {
            $isDown = $this->maintenance->isOn();
        } catch (Throwable $fault) {
            $isDown = null;
            $unread[] = new Fault(
                'maintenance',
                'Whether the application is in maintenance mode is unknown. ' . Unanswered::quote($fault),
                $fault instanceof Unanswered ? $fault->cure : 'Check APP_MAINTENANCE_DRIVER.',
            );
        }

        $queues = [];
        foreach ($measurements as $at => $queue) {
            $order = "{$queue->target->queueKey()}\0{$queue->target->consumerGroup}";
            if ($names[$at] === []) {
                $errors[] = $this->stranded($queue);
            } else {
                $queues[$order] = $this->fact(
                    $queue,
                    $names[$at],
                    $workers,
                    $pauses,
                    ($parked[$queue->target->queueKey()] ?? null)?->jobs() ?? ($queue->pending === null ? null : 0),
                );
            }
        }
        ksort($queues, SORT_STRING);

        return new QueueFacts(
            array_values($queues),
            $listings,
            $isDown,
            $errors,
            $storeError,
            $unread,
            array_values(array_map(fn(Measurement $queue): QueueFact => $this->fact(
                $queue,
                [$queue->target],
                $workers,
                null,
                null,
            ), $parked)),
        );
    }

    /** @throws Unavailable */
    private function workers(Reports $reports): WorkerCounts
    {
        $fleet = $reports->fleet();
        [$worked, $longAgo, $living] = [[], [], []];
        foreach ($fleet->queues as $line) {
            $name = new Target($this->identity->source($line->connection), $line->queue);
            if ($line->isDisused) {
                $longAgo[] = $name;
            } else {
                $worked[] = $name;
            }
            $living[$name->queueKey()] = ($living[$name->queueKey()] ?? 0) + $line->workers;
        }
        $this->lastWorked->keep($worked);

        // Workers that count nothing send no heartbeat.
        return new WorkerCounts(
            $worked,
            $longAgo,
            $living,
            $this->settings->bool('counting') && $fleet->stale === null,
        );
    }

    /** @param list<Target> $names */
    private function fact(
        Measurement $queue,
        array $names,
        WorkerCounts $workers,
        ?Pauses $pauses,
        ?int $held,
    ): QueueFact {
        // A worker of a failover connection reports the connection that it takes its jobs from.
        $pools = [];
        foreach ($names as $name) {
            $reported = new Target($this->identity->source($name->connection), $name->queue);
            if ($workers->under($reported) > 0) {
                $pools[$reported->queueKey()][] = $name;
            }
        }
        $resume = $this->managed->includes($queue->target->connection)
            ? null
            : $pauses?->resumeCommand($pools === [] ? [$names] : array_values($pools));
        $text = static fn(string $bytes): string => mb_scrub($bytes, 'UTF-8');

        return new QueueFact(
            connection: $text($queue->target->connection),
            queue: $text($queue->target->queue),
            consumerGroup: $queue->target->consumerGroup,
            pending: $queue->pending,
            delayed: $queue->delayed,
            running: $queue->running,
            held: $held,
            oldestWaitSeconds: $queue->oldestWaitSeconds,
            workers: $workers->of($names),
            error: $queue->error,
            cure: $queue->cure,
            paused: $pauses === null ? null : $resume !== null,
            resumeCommand: $resume === null ? null : $text($resume),
            workedAs: array_map(static fn(Target $name): array => [
                $text($name->connection),
                $text($name->queue),
            ], $names),
        );
    }

    /** Jobs from before a queue was forwarded. A worker started on its name takes those of the other queue. */
    private function stranded(Measurement $queue): Fault
    {
        $name = mb_scrub("{$queue->target->connection}:{$queue->target->queue}", 'UTF-8');
        $jobs = Figures::some($queue->jobs(), 'job');

        return new Fault(
            $name,
            "{$name} holds {$jobs} that no worker can take, because Queue::forward leads its workers to "
            . "{$this->identity->actual($queue->target)->queue}.",
            'Work that queue off with the forward removed.',
        );
    }
}
