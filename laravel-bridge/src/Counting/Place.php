<?php

declare(strict_types=1);

namespace QueenMonitor\Counting;

use Illuminate\Queue\MaxAttemptsExceededException;
use Throwable;

/** Where in the application's own code something went wrong, as `file:line`. */
final class Place
{
    private const FRAMEWORK = '#/vendor/|/Illuminate/|/Symfony/|(^|/)artisan$#';

    public static function of(Throwable $exception): string
    {
        $thrownAt = ['file' => $exception->getFile(), 'line' => $exception->getLine()];

        // The worker throws MaxAttemptsExceededException itself, so its own line would tell nobody anything.
        $otherwise = $exception instanceof MaxAttemptsExceededException ? '' : implode(':', $thrownAt);

        return self::firstOwn([$thrownAt, ...$exception->getTrace()]) ?? $otherwise;
    }

    /** Called from a timeout's signal handler, this is the line that the job was stuck on. */
    public static function here(): string
    {
        return self::firstOwn(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 100)) ?? '';
    }

    /** @param array<array-key, mixed> $frames */
    private static function firstOwn(array $frames): ?string
    {
        foreach (array_filter($frames, is_array(...)) as $frame) {
            $file = (string) ($frame['file'] ?? '');
            if ($file !== '' && !str_starts_with($file, __DIR__) && preg_match(self::FRAMEWORK, $file) === 0) {
                return $file . ':' . (int) ($frame['line'] ?? 0);
            }
        }

        return null;
    }
}
