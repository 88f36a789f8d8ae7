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

    /** Hosts send every 10 seconds, so this is six missed sends. */
    private const STALE_SECONDS = 60;

    public static function of(PageReports $reports): self
    {
        $fleet = $reports->fleet();
        $age = $fleet?->lastPublishAgeSeconds;

        return match (true) {
            $reports->outage() !== null => self::Unavailable,
            $fleet?->stale !== null => self::Stale,
            $age === null => self::Empty,
            $age >= self::STALE_SECONDS => self::Stale,
            default => self::Current,
        };
    }
}
