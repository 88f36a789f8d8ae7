<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Past;

use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\AlertConfig;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\QueueReport;

/** Asks what waited and ran at a past moment, with the queues in which a job of that time may wait still. */
final readonly class Moments
{
    public function __construct(
        private QueueReport $queues,
        private Backlogs $backlogs,
    ) {}

    /**
     * @param ?string $name Of the one queue that is wanted.
     * @throws Unavailable
     */
    public function at(Reports $reports, string $typed, AlertConfig $alerts, ?string $name = null): Moment
    {
        $only = $name === null ? null : $this->backlogs->named($name);
        [$time, $facts] = [$reports->recordedMoment(Str::trim($typed)), $this->queues->gather($reports)];
        $age = Carbon::now()->getTimestamp() - $time->second;
        $mayHoldOne = static fn(QueueFact $own): bool => (
            ($only === null || [$own->connection, $own->queue] === [$only->connection, $only->queue])
            && $own->pending !== 0
            && ($own->oldestWaitSeconds ?? PHP_INT_MAX) >= ($age - 60)
        );
        $sampledAtMs = Carbon::now()->getTimestampMs();
        $filled = array_filter($facts->queues, $mayHoldOne);
        [$samples, $unsampled] = $this->backlogs->samplesOfTheDeepest($filled);
        $oldestWaits = [];
        foreach ($filled as $own) {
            if ($own->oldestWaitSeconds !== null) {
                $oldestWaits[] = [$own->connection, $own->queue, $own->oldestWaitSeconds];
            }
        }
        $report = $reports->moment(
            at: $time->second,
            alerts: $alerts,
            queue: $only === null ? null : [$only->connection, $only->queue],
            samples: $samples,
            sampledAtMs: $sampledAtMs,
            oldestWaits: $oldestWaits,
            unsampled: array_map(static fn(QueueFact $own): array => [$own->connection, $own->queue], $unsampled),
        );
        if ($only !== null && !($report->queues !== [] && Moment::fact($report->queues[0])->isInUse())) {
            $facts->requireListed(new QueueFact($only->connection, $only->queue));
        }

        return $only !== null && $report->queues === []
            ? throw new Unavailable('invalid', self::unknown($only, $time->words, $report->notes))
            : new Moment($time, $report);
    }

    /** @param list<string> $why */
    private static function unknown(Target $queue, string $time, array $why): string
    {
        return trim(
            "What waited on {$queue->connection}:{$queue->queue} at {$time} is not on record. " . implode(' ', $why),
        );
    }
}
