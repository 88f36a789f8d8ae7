<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use QueenMonitor\Version\ExtensionVersion;

/** Has the extension read a duration. Settings are also read where it is missing, and a plain number needs no grammar. */
final class Duration
{
    /**
     * Null if the text is no duration, or cannot be read here.
     *
     * @param int $unit The seconds that a number alone counts in.
     * @param bool $mayBeOff Whether `off` and its like are 0.
     */
    public static function seconds(string $text, int $unit = 1, bool $mayBeOff = false): ?float
    {
        return match (true) {
            self::isPlainNumber($text) => (float) $text * $unit,
            self::canRead($text) => \queen_monitor_seconds($text, $unit, $mayBeOff),
            default => null,
        };
    }

    public static function canRead(string $text): bool
    {
        return self::isPlainNumber($text) || ExtensionVersion::fits();
    }

    private static function isPlainNumber(string $text): bool
    {
        return preg_match('/^\d{1,9}$/D', $text) === 1;
    }
}
