<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

/** A time after which work stops, and says how far it came. */
final readonly class Budget
{
    private float $endsAt;

    public function __construct(float $seconds)
    {
        $this->endsAt = ((float) hrtime(true) / 1e9) + $seconds;
    }

    public function isSpent(): bool
    {
        return ((float) hrtime(true) / 1e9) >= $this->endsAt;
    }
}
