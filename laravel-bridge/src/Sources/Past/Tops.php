<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Past;

use Closure;
use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\TopReport;
use QueenMonitor\Native\Period;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Sources\Backlog\Backlogs;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\QueueReport;

/** Asks which values of one kind of tag take the workers' time, with the jobs that are pending now. */
final readonly class Tops
{
    public const FIELDS = ['by', 'queue', 'class', 'limit'];

    public function __construct(
        private QueueReport $queues,
        private Backlogs $backlogs,
    ) {}

    /**
     * @param Closure(string): ?string $typed By the name of a field.
     * @throws Unavailable
     */
    public function of(Reports $reports, Closure $typed, Period $period): TopReport
    {
        $given = static fn(string $name): ?string => Str::trim($typed($name) ?? '') === '' ? null : $typed($name);
        $limit = TypedQuery::limit($given('limit'));
        $filled = array_values(array_filter(
            $this->queues->gather($reports)->queues,
            static fn(QueueFact $own): bool => $own->pending !== 0,
        ));
        if ($given('queue') !== null) {
            $names = array_map(static fn(QueueFact $own): array => [$own->connection, $own->queue], $filled);
            $filled = array_intersect_key(
                $filled,
                array_flip($reports->queuesAmong((string) $given('queue'), $names)->places),
            );
        }
        [$samples, $unsampled] = $this->backlogs->samplesOfTheDeepest($filled);

        return $reports->top(
            ...$period->arguments(),
            by: $given('by') ?? 'tenant',
            queue: $given('queue'),
            class: $given('class'),
            limit: $limit,
            samples: $samples,
            unsampled: array_map(static fn(QueueFact $own): string => $own->name(), $unsampled),
        );
    }
}
