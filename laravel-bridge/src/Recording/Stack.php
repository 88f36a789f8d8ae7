<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Throwable;

/** Where something went wrong, packed by the extension: without any argument, and without this folder's own calls. */
final class Stack
{
    /** As many as the extension reads. */
    private const MAX_CALLS = 200;

    public static function of(Throwable $exception): string
    {
        $thrownAt = ['file' => $exception->getFile(), 'line' => $exception->getLine()];

        return \queen_monitor_pack_stack([$thrownAt, ...$exception->getTrace()], __DIR__);
    }

    /** Called from a timeout's signal handler, this holds the line that the job was stuck on. */
    public static function here(): string
    {
        return \queen_monitor_pack_stack(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, self::MAX_CALLS), __DIR__);
    }
}
