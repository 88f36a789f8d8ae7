<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Cache\FileStore;
use Illuminate\Filesystem\Filesystem;
use Illuminate\Support\Str;

/** Copies on this host's disk, for when the store and the application's cache are both down. */
final class HostCache
{
    public static function folder(): string
    {
        return storage_path('framework/cache/queen-monitor');
    }

    public static function store(): FileStore
    {
        rescue(self::leaveRootsCopies(...), report: false);

        return new FileStore(new Filesystem(), self::folder(), 0o775);
    }

    /** Copies that can never be brought up to date are worse than none. Only root can delete them. */
    private static function leaveRootsCopies(): void
    {
        $folder = self::folder();
        $isStuck = static fn(string $path): bool => file_exists($path) && !is_writable($path) && fileowner($path) === 0;
        foreach (['', '/*', '/*/*', '/*/*/*'] as $level) {
            if (is_writable(dirname($folder)) && array_filter(glob($folder . $level) ?: [], $isStuck) !== []) {
                rename($folder, "{$folder}.replaced-" . Str::random(8));

                return;
            }
        }
    }
}
