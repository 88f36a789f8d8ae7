<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

use QueenMonitor\Wording\Figures;

/** A value axis from zero, with ticks at round figures. */
final class YAxis
{
    private const MAX_INTERVALS = 4;

    /** Milliseconds in each unit, largest first. */
    private const UNITS = ['d' => 86_400_000, 'h' => 3_600_000, 'min' => 60_000, 's' => 1000, 'ms' => 1];

    private readonly float $step;

    private readonly int $intervals;

    private function __construct(
        float $largest,
        private readonly int $unit,
        private readonly string $suffix,
        private readonly bool $isDuration,
    ) {
        $rough = max(($largest / $unit) / self::MAX_INTERVALS, $isDuration ? 0.01 : 1.0);
        $decade = 10 ** floor(log10($rough));
        $this->step = (float) (
            $decade
            * match (true) {
                $rough <= $decade => 1,
                $rough <= (2 * $decade) => 2,
                $rough <= (5 * $decade) => 5,
                default => 10,
            }
        );
        $this->intervals = max(1, (int) ceil(($largest / $unit) / $this->step));
    }

    public static function ofCounts(float $largest): self
    {
        return match (true) {
            $largest >= 4e6 => new self($largest, 1_000_000, 'M', isDuration: false),
            $largest >= 4e3 => new self($largest, 1000, 'k', isDuration: false),
            default => new self($largest, 1, '', isDuration: false),
        };
    }

    public static function ofMilliseconds(float $largest): self
    {
        foreach (self::UNITS as $name => $unit) {
            if ($largest >= (2 * $unit)) {
                return new self($largest, $unit, " {$name}", isDuration: true);
            }
        }

        return new self($largest, 1, ' ms', isDuration: true);
    }

    /** How much of the axis a value spans, in percent. */
    public function height(float $value): float
    {
        return round((100 * $value) / ($this->unit * $this->step * $this->intervals), 2);
    }

    /** @return list<array{y: float, label: string}> With `y` in percent from the top. */
    public function ticks(): array
    {
        return array_map(
            fn(int $tick): array => [
                'y' => round(100 - ((100 * $tick) / $this->intervals), 2),
                'label' => $tick === 0 ? '0' : round($tick * $this->step, 2) . $this->suffix,
            ],
            range(0, $this->intervals),
        );
    }

    public function inWords(int|float|null $value): string
    {
        return $this->isDuration ? Figures::duration($value) : Figures::count((int) $value);
    }
}
