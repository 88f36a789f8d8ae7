<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Text\Mask;
use QueenMonitor\Text\PlainText;
use Symfony\Component\Console\Formatter\OutputFormatter;
use Symfony\Component\Console\Output\OutputInterface;

final class Terminal
{
    /** Who runs the command, for the record. */
    public static function user(): string
    {
        $account = function_exists('posix_getpwuid') ? data_get(posix_getpwuid(posix_geteuid()), 'name') : null;

        return (
            (string) (getenv('SUDO_USER') ?: getenv('USER') ?: $account ?? 'someone') . ' on ' . (string) gethostname()
        );
    }

    /** Written raw, so that no text in it is read as console markup. */
    public static function json(OutputInterface $output, mixed $value, int $flags = JSON_UNESCAPED_SLASHES): void
    {
        $output->writeln(Mask::json($value, $flags), OutputInterface::OUTPUT_RAW);
    }

    /** Users' text without its secrets, kept from moving the cursor, reordering the line or being read as console markup. */
    public static function text(string $text): string
    {
        return OutputFormatter::escape(PlainText::line(Mask::text($text)));
    }
}
