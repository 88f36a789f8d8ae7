<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use Illuminate\Support\Str;
use QueenMonitor\Alerts\Alert;
use QueenMonitor\Text\PlainText;

/** A message's first line. It names the application, since one inbox or channel may hear from several. */
final class Headline
{
    public static function of(Alert $alert): string
    {
        return Str::limit('[' . self::application() . '] ' . PlainText::line($alert->title), 200);
    }

    public static function application(): string
    {
        $environment = (string) config('app.env');

        return PlainText::line((string) config('app.name') . ($environment === 'production' ? '' : " {$environment}"));
    }
}
