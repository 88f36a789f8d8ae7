<?php

declare(strict_types=1);

namespace QueenMonitor\Failures;

use QueenMonitor\Answers\GroupLine;
use QueenMonitor\Text\Figures;

/** What is said of a failure beside its summary, in a terminal and on a page. */
final class Explanation
{
    public const LOST =
        'Its host stopped reporting while the job ran, and has not come back. '
            . 'Look for an evicted or replaced container, or a host that cannot reach the store.';

    public static function of(GroupLine $group): ?string
    {
        return $group->cause === 'lost' ? self::LOST : $group->explanation ?? $group->message;
    }

    /** A lost attempt is timed only up to its host's last report. */
    public static function runtime(int|float|null $milliseconds, ?string $cause): string
    {
        return ($cause === 'lost' && $milliseconds !== null ? 'at least ' : '') . Figures::duration($milliseconds);
    }
}
