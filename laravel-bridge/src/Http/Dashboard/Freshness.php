<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

/** How far the numbers on a page can be trusted. */
enum Freshness: string
{
    case Current = 'current';
    /** No worker has ever reported. */
    case Empty = 'empty';
    /** Workers have not reported lately, or their reports are held up. */
    case Stale = 'stale';
    case Unavailable = 'unavailable';

    public static function of(PageReports $reports): self
    {
        $fleet = $reports->fleet();

        return match (true) {
            $fleet === null, $reports->outage() !== null => self::Unavailable,
            $fleet->stale !== null, $fleet->isSilent => self::Stale,
            $fleet->lastPublishAgeSeconds === null => self::Empty,
            default => self::Current,
        };
    }
}
