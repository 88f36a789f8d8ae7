<?php

declare(strict_types=1);

namespace QueenMonitor\Version;

/** The one check of the package against the extension. No native function is called unless it passes. */
final class ExtensionVersion
{
    /** The `QUEEN_MONITOR_INTERFACE` that this package was written for. */
    public const EXPECTED = 6;

    public static function fits(): bool
    {
        return self::loaded() === self::EXPECTED;
    }

    /** Null without the extension. */
    public static function loaded(): ?int
    {
        return \defined('QUEEN_MONITOR_INTERFACE') ? (int) \constant('QUEEN_MONITOR_INTERFACE') : null;
    }
}
