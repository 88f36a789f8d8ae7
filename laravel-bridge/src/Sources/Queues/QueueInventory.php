<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Queues;

use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Listing;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Queues\Probes\Prober;
use QueenMonitor\Sources\Queues\Probes\ProbeResult;

/** Measures the known queues, and finds every other that holds jobs. Each table, Redis or broker is searched once. */
final readonly class QueueInventory
{
    public function __construct(
        private KnownQueues $known,
        private Prober $prober,
        private QueueIdentity $identity,
        private SpareConnections $spares,
    ) {}

    /**
     * @param list<Target> $worked Lately.
     * @param list<Target> $extra To be listed even if empty. They do not keep a connection in use that has gone.
     * @return array{list<Measurement>, list<Listing>}
     */
    public function take(array $worked, array $extra, Reports $reports): array
    {
        $known = $this->known->with($worked);
        $configured = array_flip(array_column($this->known->with([]), 'connection'));
        $inUse = array_flip(array_column($known, 'connection'));
        $places = [];
        foreach ($extra === [] ? $known : $this->known->with([...$worked, ...$extra]) as $target) {
            $places[$this->identity->place($target->connection)][$target->connection][] = $target;
        }

        [$measurements, $listings] = [[], []];
        foreach ($places as $connections) {
            $surveys = [];
            foreach ($connections as $key => $targets) {
                $connection = (string) $key;
                $probe = fn(): ProbeResult => $this->prober->survey($connection, $targets, $surveys === [], $reports);
                $survey = array_key_exists($key, $inUse) ? $probe() : $this->spares->unlessGone($connection, $probe);
                if ($survey !== null) {
                    $surveys[] = array_key_exists($key, $configured) ? $survey : $survey->offeringToForget($connection);
                    $listings[] = new Listing($connection, $surveys[0]->listing->state, $surveys[0]->listing->reason);
                }
            }
            $measurements[] = self::merged($surveys);
        }
        foreach ($this->spares->names() as $spare) {
            $survey = array_key_exists($this->identity->place($spare), $places)
                ? null
                : $this->spares->search($spare, fn(): ProbeResult => $this->prober->survey($spare, [], true, $reports));
            if ($survey !== null) {
                $measurements[] = self::merged([$survey]);
                $listings[] = $survey->listing;
            }
        }

        return [array_merge(...$measurements), $listings];
    }

    /** @return list<Measurement> Of the jobs that this name leads to, with no search for others. */
    public function measure(Target $named, Reports $reports): array
    {
        $actual = $this->identity->actual($named);
        $isIt = static fn(Target $known): bool => $known->queueKey() === $actual->queueKey();
        $targets = array_values(array_filter($this->known->with([$named]), $isIt)) ?: [$actual];

        return $this->prober->survey($actual->connection, $targets, false, $reports)->asked;
    }

    /**
     * @param list<ProbeResult> $surveys Of connections to one place, of which the first was searched.
     * @return list<Measurement>
     */
    private static function merged(array $surveys): array
    {
        $asked = array_merge(...array_map(static fn(ProbeResult $survey): array => $survey->asked, $surveys));
        $names = array_flip(array_map(static fn(Measurement $queue): string => $queue->target->queue, $asked));
        $isNew = static fn(Measurement $queue): bool => (
            !array_key_exists($queue->target->queue, $names)
            && ($queue->jobs() > 0 || $queue->error !== null)
        );

        return [...$asked, ...array_values(array_filter($surveys[0]->found ?? [], $isNew))];
    }
}
