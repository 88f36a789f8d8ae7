<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

use QueenMonitor\Http\Dashboard\Outcomes;
use QueenMonitor\Native\Answers\Charts;
use QueenMonitor\Native\Answers\ChartStep;
use QueenMonitor\Native\Answers\RuntimeBucket;

/** The charts that a jobs report can be drawn as. */
final class JobCharts
{
    private readonly XAxis $time;

    public function __construct(
        private readonly Charts $data,
    ) {
        $starts = array_map(static fn(ChartStep $step): int => $step->at, $data->timeline);
        $this->time = XAxis::ofTime($starts, $data->stepSeconds, $data->restarts, $data->releases);
    }

    public function throughput(): Chart
    {
        return $this->attempts('Throughput', Outcomes::LABELS);
    }

    /** Attempts that went wrong get a chart of their own, since beside the processed they are usually a sliver. */
    public function trouble(): Chart
    {
        return $this->attempts('Went wrong', array_diff_key(Outcomes::LABELS, array_flip(['processed', 'released'])));
    }

    public function runtime(): Chart
    {
        $labels = ['p50_ms' => 'Median', 'p95_ms' => 'p95', 'p99_ms' => 'p99'];
        $values = array_map(static fn(ChartStep $step): array => [
            'p50_ms' => $step->p50Ms,
            'p95_ms' => $step->p95Ms,
            'p99_ms' => $step->p99Ms,
        ], $this->data->timeline);

        return new Chart('Runtime', 'per attempt', $this->time, $labels, $values, isLines: true);
    }

    public function wait(): Chart
    {
        $labels = ['wait_p50_ms' => 'Median', 'wait_p95_ms' => 'p95'];
        $values = array_map(static fn(ChartStep $step): array => [
            'wait_p50_ms' => $step->waitP50Ms,
            'wait_p95_ms' => $step->waitP95Ms,
        ], $this->data->timeline);

        return new Chart('Wait', 'from due to picked up', $this->time, $labels, $values, isLines: true);
    }

    public function distribution(): Chart
    {
        $buckets = $this->data->distribution;
        $labels = ['attempts' => 'Attempts'];
        $values = array_map(static fn(RuntimeBucket $bucket): array => ['attempts' => $bucket->attempts], $buckets);

        return new Chart('Runtime distribution', 'attempts by runtime', XAxis::ofRuntimes($buckets), $labels, $values);
    }

    /**
     * SVG points in a box 100 wide and 20 high.
     *
     * @param list<int> $attempts
     */
    public static function sparkline(array $attempts): string
    {
        [$largest, $last, $points] = [max([1, ...$attempts]), max(1, count($attempts) - 1), []];
        foreach ($attempts as $slot => $count) {
            $points[] = round((100 * $slot) / $last, 1) . ',' . round(20 - ((20 * $count) / $largest), 1);
        }

        return implode(' ', $points);
    }

    /** @param array<string, string> $outcomes */
    private function attempts(string $title, array $outcomes): Chart
    {
        $values = array_map(Outcomes::counts(...), $this->data->timeline);

        return new Chart($title, "attempts per {$this->time->step()}", $this->time, $outcomes, $values);
    }
}
