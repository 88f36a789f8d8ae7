<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

/** The geometry of stacked bars or of lines, in percent of the plot, so that it fits any width undistorted. */
final class Chart
{
    private const BAR_SHARE = 0.72;

    /** One crash among a million attempts must still leave a trace. */
    private const MIN_BAR_HEIGHT = 0.3;

    private const MAX_MARKS_TOLD = 6;

    public readonly YAxis $yAxis;

    /**
     * @param array<string, string> $labels By series.
     * @param list<array<string, int|float|null>> $values For each slot, by series.
     */
    public function __construct(
        public readonly string $title,
        public readonly string $unit,
        public readonly XAxis $xAxis,
        public readonly array $labels,
        private readonly array $values,
        public readonly bool $isLines = false,
        bool $isOfCounts = false,
    ) {
        $largest = 0.0;
        foreach ($values as $slot) {
            $own = array_map(floatval(...), array_intersect_key($slot, $labels));
            $largest = max($largest, $isLines ? max([0.0, ...array_values($own)]) : array_sum($own));
        }
        $this->yAxis = $isLines && !$isOfCounts ? YAxis::ofMilliseconds($largest) : YAxis::ofCounts($largest);
    }

    /** @return array<string, string> The labels of the series that have something to show. */
    public function drawnLabels(): array
    {
        $drawn = array_column($this->isLines ? $this->points() : $this->bars(), 'series', 'series');

        return array_intersect_key($this->labels, $drawn);
    }

    /** @return list<array{series: string, x: float, y: float, width: float, height: float}> */
    public function bars(): array
    {
        $bars = [];
        foreach ($this->values as $slot => $values) {
            $top = 100.0;
            foreach (array_keys($this->labels) as $series) {
                $value = (float) ($values[$series] ?? 0);
                if ($value <= 0) {
                    continue;
                }
                $height = max(self::MIN_BAR_HEIGHT, $this->yAxis->height($value));
                $top -= $height;
                $bars[] = [
                    'series' => $series,
                    'x' => $this->xAxis->x($slot, (1 - self::BAR_SHARE) / 2),
                    'y' => round($top, 2),
                    'width' => round($this->xAxis->width() * self::BAR_SHARE, 2),
                    'height' => $height,
                ];
            }
        }

        return $bars;
    }

    /** @return list<array{series: string, slot: int, x: float, y: float}> */
    public function points(): array
    {
        $points = [];
        foreach (array_keys($this->labels) as $series) {
            foreach ($this->values as $slot => $values) {
                $value = $values[$series] ?? null;
                if ($value !== null) {
                    $y = round(100 - $this->yAxis->height((float) $value), 2);
                    $points[] = ['series' => $series, 'slot' => $slot, 'x' => $this->xAxis->x($slot, 0.5), 'y' => $y];
                }
            }
        }

        return $points;
    }

    /** @return array<string, string> SVG path data by series. A line breaks where nothing was measured. */
    public function paths(): array
    {
        [$paths, $next] = [[], []];
        foreach ($this->points() as ['series' => $series, 'slot' => $slot, 'x' => $x, 'y' => $y]) {
            $paths[$series] = ($paths[$series] ?? '') . (($next[$series] ?? null) === $slot ? 'L' : 'M') . "{$x} {$y}";
            $next[$series] = $slot + 1;
        }

        return $paths;
    }

    /** What hovering over a slot shows: its name, then a line for each figure. */
    public function describe(int $slot): string
    {
        $lines = [];
        foreach ($this->labels as $series => $label) {
            $value = $this->values[$slot][$series] ?? null;
            if ($value !== null && ($this->isLines || $value > 0)) {
                $lines[] = "{$label}: {$this->yAxis->inWords($value)}";
            }
        }
        $marks = array_filter($this->xAxis->marks, static fn(Mark $mark): bool => $mark->slot === $slot);
        $earlier = count($marks) - self::MAX_MARKS_TOLD;

        return implode("\n", [
            $this->xAxis->names[$slot],
            ...($lines === [] ? ['Nothing recorded'] : $lines),
            ...($earlier > 0 ? ["{$earlier} earlier releases or restarts, then:"] : []),
            ...array_map(static fn(Mark $mark): string => $mark->label(), array_slice($marks, -self::MAX_MARKS_TOLD)),
            ...array_slice($this->xAxis->incidentsIn($slot), 0, self::MAX_MARKS_TOLD),
        ]);
    }
}
