<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

/** The time that a piece of work may take. The work asks whether it is spent, and stops itself. */
final readonly class Budget
{
    private float $endsAt;

    public function __construct(float $seconds)
    {
        $this->endsAt = self::now() + $seconds;
    }

    /** In seconds, by a clock that is never set back. */
    public static function now(): float
    {
        return (float) hrtime(true) / 1e9;
    }

    public function isSpent(): bool
    {
        return self::now() >= $this->endsAt;
    }
}
