<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Charts;

use QueenMonitor\Wording\LocalTime;

/** A moment on a time axis: a new release came into use or, without one, `queue:restart` was run. */
final readonly class Mark
{
    public function __construct(
        public float $x,
        public int $slot,
        public int $at,
        public ?string $release,
    ) {}

    public function kind(): string
    {
        return $this->release === null ? 'restart' : 'release';
    }

    public function label(): string
    {
        $what = $this->release === null ? 'queue:restart' : "Release {$this->release}";

        return "{$what} at " . LocalTime::format($this->at, 'D j M, H:i:s');
    }
}
