<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Text\PlainText;
use Symfony\Component\Console\Formatter\OutputFormatter;

final class Terminal
{
    /** Who runs the command, for the record. */
    public static function user(): string
    {
        return (string) (getenv('SUDO_USER') ?: getenv('USER') ?: 'someone') . ' on ' . (string) gethostname();
    }

    /** Users' text, kept from moving the cursor, reordering the line or being read as console markup. */
    public static function text(string $text): string
    {
        return OutputFormatter::escape(PlainText::line($text));
    }
}
