<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\Sight;

/** What a report is known to lack. */
final class SightNotices
{
    /** @return list<string> Empty if it is not known to lack anything. */
    public static function of(?Sight $sight): array
    {
        $unseen = $sight?->unseen;

        return array_values(array_filter([
            $unseen === null
                ? $sight?->uncountedFailures
                : strtr("{$unseen->title}. {$unseen->message} {$unseen->cure}", "\n", ' '),
            $sight?->emptied,
        ]));
    }

    /** Without what bears only on figures of the past. */
    public static function ofThePresent(?Sight $sight): ?Sight
    {
        return $sight === null ? null : new Sight($sight->unseen, null, null, null);
    }
}
