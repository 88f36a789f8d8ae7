<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

/** What a number of attempts a minute is taken over. */
final class RateWords
{
    /** In the first minute it is a count, and no average. */
    public static function span(int $observedSeconds): string
    {
        return $observedSeconds < 60
            ? 'so far in the first minute of counting'
            : 'on average over ' . Figures::seconds($observedSeconds);
    }
}
