<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

use Closure;
use QueenMonitor\Native\Answers\DepthReport;
use QueenMonitor\Native\Answers\DepthStep;
use QueenMonitor\Native\Answers\IncidentLine;

/** The charts of what waited, and who worked on it. */
final class DepthCharts
{
    private const SOURCES = ['check' => 'Measured', 'attempts' => 'Counted from attempts'];

    private readonly XAxis $time;

    /** @param list<IncidentLine> $incidents */
    public function __construct(
        public readonly DepthReport $report,
        array $incidents,
    ) {
        $this->time = XAxis::ofTime(
            array_column($report->steps, 'at'),
            $report->stepSeconds,
            $report->restarts,
            $report->releases,
            $incidents,
        );
    }

    public function pending(): Chart
    {
        $values = $this->bySource(static fn(DepthStep $step): ?int => $step->pending);

        return new Chart(
            'Pending',
            $this->unit('jobs'),
            $this->time,
            self::SOURCES,
            $values,
            isLines: true,
            isOfCounts: true,
        );
    }

    public function wait(): Chart
    {
        $values = $this->bySource(static fn(DepthStep $step): ?int => $step->oldestWaitSeconds === null
            ? null
            : 1000 * $step->oldestWaitSeconds);

        return new Chart(
            'Longest wait',
            $this->unit('of the pending'),
            $this->time,
            self::SOURCES,
            $values,
            isLines: true,
        );
    }

    public function workers(): Chart
    {
        $values = array_map(static fn(DepthStep $step): array => ['workers' => $step->workers], $this->report->steps);

        return new Chart(
            'Workers',
            $this->unit('alive'),
            $this->time,
            ['workers' => 'Workers'],
            $values,
            isLines: true,
            isOfCounts: true,
        );
    }

    /** @return list<?int> For each slot, the moment that a click opens: that of its most pending jobs. */
    public function moments(): array
    {
        return array_map(
            static fn(DepthStep $step): ?int => $step->peakAt ?? ($step->workers === null ? null : $step->at),
            $this->report->steps,
        );
    }

    /**
     * @param Closure(DepthStep): ?int $figure
     * @return list<array<string, ?int>>
     */
    private function bySource(Closure $figure): array
    {
        return array_map(static fn(DepthStep $step): array => [
            $step->source ?? 'check' => $figure($step),
        ], $this->report->steps);
    }

    private function unit(string $what): string
    {
        return $this->report->stepSeconds === 60
            ? "{$what}, each minute"
            : "{$what}, the most in each {$this->time->step()}";
    }
}
