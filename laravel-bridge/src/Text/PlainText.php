<?php

declare(strict_types=1);

namespace QueenMonitor\Text;

/** Users' text as valid UTF-8, without the characters that steer a header or a reader's screen. */
final class PlainText
{
    public static function line(string $text): string
    {
        return (string) preg_replace(
            '/[\p{Cc}\p{Zl}\p{Zp}\x{202A}-\x{202E}\x{2066}-\x{2069}]+/u',
            ' ',
            mb_scrub($text, 'UTF-8'),
        );
    }

    public static function lines(string $text): string
    {
        return implode("\n", array_map(self::line(...), explode("\n", $text)));
    }
}
