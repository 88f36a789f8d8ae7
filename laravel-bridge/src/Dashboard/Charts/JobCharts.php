<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Charts;

use QueenMonitor\Dashboard\Readings;
use QueenMonitor\Dashboard\Words;

/**
 * The charts that a jobs report can be drawn as.
 *
 * @phpstan-import-type ChartData from Readings
 */
final class JobCharts
{
    private readonly Slots $time;

    /** @param ChartData $data */
    public function __construct(
        private readonly array $data,
    ) {
        $starts = array_map(static fn(array $step): int => (int) $step['at'], $data['timeline']);
        $this->time = Slots::ofTime($starts, $data['step_seconds'], $data['restarts']);
    }

    public function throughput(): Chart
    {
        return $this->attempts('Throughput', Words::OUTCOMES);
    }

    /** On a scale of their own, since beside the processed they are usually a sliver. */
    public function trouble(): Chart
    {
        return $this->attempts('Went wrong', array_diff_key(Words::OUTCOMES, array_flip(['processed', 'released'])));
    }

    public function runtime(): Chart
    {
        $labels = ['p50_ms' => 'Median', 'p95_ms' => 'p95', 'p99_ms' => 'p99'];

        return new Chart('Runtime', 'per attempt', $this->time, $labels, $this->data['timeline'], isLines: true);
    }

    public function wait(): Chart
    {
        $labels = ['wait_p50_ms' => 'Median', 'wait_p95_ms' => 'p95'];

        return new Chart('Wait', 'from due to picked up', $this->time, $labels, $this->data['timeline'], isLines: true);
    }

    public function distribution(): Chart
    {
        $buckets = $this->data['distribution'];
        $labels = ['attempts' => 'Attempts'];

        return new Chart('Runtime distribution', 'attempts by runtime', Slots::ofRuntimes($buckets), $labels, $buckets);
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
        $seconds = $this->data['step_seconds'];
        $step = match (true) {
            $seconds < 3600 => intdiv($seconds, 60) . ' minutes',
            $seconds === 3600 => 'hour',
            default => intdiv($seconds, 3600) . ' hours',
        };

        return new Chart($title, "attempts per {$step}", $this->time, $outcomes, $this->data['timeline']);
    }
}
