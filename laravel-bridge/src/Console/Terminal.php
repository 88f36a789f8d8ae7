<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Symfony\Component\Console\Formatter\OutputFormatter;

final class Terminal
{
    /** Users' text, kept from moving the cursor, reordering the line or being read as console markup. */
    public static function text(string $text): string
    {
        $plain = preg_replace('/[\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}]+/u', ' ', mb_scrub($text, 'UTF-8'));

        return OutputFormatter::escape((string) $plain);
    }
}
