<?php

declare(strict_types=1);

namespace QueenMonitor\Counting;

use Throwable;

/** Where something went wrong, innermost first, and never with an argument. The extension picks the application's line. */
final class Stack
{
    private const MAX_FRAMES = 200;

    /** @return list<array{file: string, line: int, function: string}> */
    public static function of(Throwable $exception): array
    {
        return self::frames([
            ['file' => $exception->getFile(), 'line' => $exception->getLine()],
            ...$exception->getTrace(),
        ]);
    }

    /**
     * Called from a timeout's signal handler, this holds the line that the job was stuck on.
     *
     * @return list<array{file: string, line: int, function: string}>
     */
    public static function here(): array
    {
        return self::frames(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, self::MAX_FRAMES));
    }

    /**
     * PHP gives each call with the place that it was made from, which lies in the function of the next.
     *
     * @param array<array-key, mixed> $calls
     * @return list<array{file: string, line: int, function: string}>
     */
    private static function frames(array $calls): array
    {
        /** @var list<array{file?: string, line?: int, class?: string, function?: string}> $calls */
        $calls = array_slice($calls, 0, self::MAX_FRAMES);
        $frames = [];
        foreach ($calls as $depth => $call) {
            [$file, $within] = [$call['file'] ?? __DIR__, $calls[$depth + 1] ?? []];
            if (!str_starts_with($file, __DIR__)) {
                $function = implode('::', array_filter([$within['class'] ?? '', $within['function'] ?? '']));
                $frames[] = ['file' => $file, 'line' => max(0, $call['line'] ?? 0), 'function' => $function];
            }
        }

        return $frames;
    }
}
