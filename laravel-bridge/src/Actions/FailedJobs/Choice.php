<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use JsonSerializable;
use QueenMonitor\Actions\Preview;
use QueenMonitor\Sources\FailedJobs\FailedJob;
use QueenMonitor\Sources\FailedJobs\Filter;
use QueenMonitor\Sources\FailedJobs\Selection;
use QueenMonitor\Sources\FailedJobs\Tally;
use QueenMonitor\Sources\Left;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;

/** The failed jobs that a retry or a discard would take, and those that it would leave. */
final class Choice implements JsonSerializable
{
    private const MAX_NAMED_QUEUES = 10;

    public readonly Selection $selection;

    public readonly Breakdown $breakdown;

    /** All that match, whether they are taken or left. */
    public readonly Tally $tally;

    public readonly Left $left;

    /**
     * Of those that are taken, the first and last by position, and by `failed_at`. Neither order is that of time:
     * rows can be written late, and in another time zone.
     *
     * @var list<FailedJob>
     */
    public array $ends = [];

    /** @param 'retry'|'discard' $action */
    public function __construct(
        public readonly string $action,
        public readonly Filter $filter,
    ) {
        $this->selection = new Selection();
        $this->breakdown = new Breakdown();
        $this->tally = new Tally();
        $this->left = new Left();
    }

    public function preview(): Preview
    {
        [$count, $matched, $queues] = [$this->selection->count, $this->tally->jobs, $this->breakdown->queues()];
        $moreQueues = count($queues) - self::MAX_NAMED_QUEUES;
        $times = array_map(
            static fn(FailedJob $job): string => LocalTime::format((string) $job->line->failedAt),
            $this->ends,
        );
        $times = $times === [] ? [] : array_unique([min($times), max($times)]);
        $isSure = array_filter($this->ends, static fn(FailedJob $job): bool => !$job->line->isTimeSure) === [];

        return new Preview(
            ucfirst($this->action) . ' ' . Figures::some($count, 'failed job') . '?',
            array_values(array_filter([
                $matched === 0 || $this->filter->isEmpty()
                    ? null
                    : "{$this->tally->inWords()} "
                    . ($matched === 1 ? 'matches' : 'match')
                    . " {$this->filter->inWords()}.",
                $count === 0
                    ? null
                    : ucfirst($this->action)
                    . ' takes '
                    . Figures::some($count, 'job')
                    . ' that failed '
                    . (count($times) === 1 ? 'at ' : 'from ')
                    . implode(' to ', $times)
                    . ' '
                    . date_default_timezone_get()
                    . ($isSure ? '' : ", or some hours apart from that if their workers' time zone was another")
                    . ', on '
                    . implode(', ', array_slice($queues, 0, self::MAX_NAMED_QUEUES))
                    . ($moreQueues > 0 ? ' and ' . Figures::some($moreQueues, 'more queue') : '')
                    . '.',
            ])),
            ['Jobs', 'Class', 'Why they failed'],
            array_map(static fn(MessageCount $line): array => [
                number_format($line->jobs),
                $line->class,
                implode(': ', array_filter([$line->exception, $line->message])),
            ], $this->breakdown->messages()),
            array_values(array_filter([
                ...$this->left->inWords(),
                ...$this->tally->doubtful->inWords(),
                $this->tally->isWhole
                    ? null
                    : "The search stopped before the newest failed job, and only what it found is taken. For the rest, do this again or run queen:{$this->action}.",
            ])),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        $times = array_map(static fn(FailedJob $job): ?string => $job->line->failedAt, $this->ends);

        return [
            'matched' => $this->tally->jobs,
            'in_doubt' => $this->tally->doubtful->count,
            'range' => $this->filter->range,
            'first_failed_at' => $times === [] ? null : min($times),
            'last_failed_at' => $times === [] ? null : max($times),
            'classes' => $this->breakdown->classes(),
            'queues' => $this->breakdown->queues(),
            'messages' => $this->breakdown->messages(),
        ];
    }
}
