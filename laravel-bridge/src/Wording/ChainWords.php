<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

final class ChainWords
{
    /** Of a failed job. Null if no link is known to follow it. */
    public static function dropped(?int $links): ?string
    {
        return $links === null || $links === 0
            ? null
            : Figures::some($links, 'later link of its chain was', 'later links of its chain were')
            . ' not dispatched. The chain goes on only if this job is retried and succeeds.';
    }
}
