<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Str;
use QueenMonitor\Alerts\Alert;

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

    public static function headline(Alert $alert): string
    {
        return Str::limit('[' . self::application() . '] ' . self::line($alert->title), 200);
    }

    public static function application(): string
    {
        $environment = (string) config('app.env');

        return self::line((string) config('app.name') . ($environment === 'production' ? '' : " {$environment}"));
    }
}
