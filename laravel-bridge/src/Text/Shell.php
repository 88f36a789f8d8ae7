<?php

declare(strict_types=1);

namespace QueenMonitor\Text;

/** For commands that a person is to copy. */
final class Shell
{
    /** Not `escapeshellarg()`, which quotes everything and drops letters that the locale lacks. */
    public static function word(string $text): string
    {
        return preg_match('~^[\w:./@-]+$~D', $text) === 1 ? $text : "'" . str_replace("'", "'\\''", $text) . "'";
    }
}
