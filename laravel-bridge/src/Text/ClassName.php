<?php

declare(strict_types=1);

namespace QueenMonitor\Text;

final class ClassName
{
    /** From `App/Jobs/X`, `app/Jobs/X.php`, `\App\Jobs\X::class`, or `App\\Jobs\\X` as JSON has it. */
    public static function typed(string $typed): string
    {
        return (string) preg_replace(
            ['~[/\\\\]+~', '~^\\\\|(\.php|::class)$~', '~^app(?=\\\\)~'],
            ['\\\\', '', 'App'],
            $typed,
        );
    }
}
