<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Foundation\Application;

/**
 * The folder of the spool and the SQLite file, settled once and with its links resolved. A deploy deletes the release
 * that `storage` was a link in, and a tenancy package moves the storage path for each job.
 */
final class SpoolFolder
{
    /** Where Linux, too, takes a chain of links for a loop. */
    private const MAX_LINKS = 40;

    public readonly string $path;

    public function __construct(Application $app, Settings $settings, Paths $paths)
    {
        $given = $paths->resolve($settings->string('path')) ?? $app->storagePath('queen-monitor');
        // open_basedir binds PHP, but not the extension.
        $this->path = rescue(static fn(): string => self::withoutLinks($given, 0), $given, report: false);
    }

    /**
     * Where the extension may make a private folder, if this one cannot be written to.
     *
     * @return array{folders: list<string>, token: string}
     */
    public static function temporary(string $applicationKey): array
    {
        return [
            // First the one that all agree on: PHP-FPM and cron drop the TMPDIR that a worker may have.
            'folders' => array_values(array_unique(['/tmp', sys_get_temp_dir()])),
            'token' => $applicationKey === '' ? '' : hash_hmac('sha256', 'queen-monitor folder', $applicationKey),
        ];
    }

    /** As `realpath()`, but the path's last parts, or a link's target, need not exist yet. */
    private static function withoutLinks(string $path, int $followed): string
    {
        [$real, $parent] = [realpath($path), dirname($path)];
        if ($real !== false || $parent === $path) {
            return $real === false ? $path : $real;
        }
        $target = is_link($path) && $followed < self::MAX_LINKS ? readlink($path) : false;

        return $target === false
            ? rtrim(self::withoutLinks($parent, $followed), '/') . '/' . basename($path)
            : self::withoutLinks(str_starts_with($target, '/') ? $target : "{$parent}/{$target}", $followed + 1);
    }
}
