<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

final class ReleaseName
{
    /** A whole commit hash is cut as git cuts it. */
    public static function short(?string $release): string
    {
        return (string) preg_replace(
            '/^([0-9a-f]{8})(?:[0-9a-f]{32}|[0-9a-f]{56})$/D',
            '$1',
            $release ?? Figures::UNKNOWN,
        );
    }
}
