<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Installation;

/** What a binary must have been built for, in the words that PIE names release archives with. */
final class Platform
{
    /** Such as `php8.4-x86_64-linux-glibc-nts`. */
    public static function ofThisPhp(): string
    {
        $machine = strtolower(php_uname('m'));

        return implode('-', [
            'php' . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION,
            ['aarch64' => 'arm64', 'amd64' => 'x86_64'][$machine] ?? $machine,
            strtolower(PHP_OS_FAMILY),
            self::cLibrary(),
            (bool) PHP_ZTS ? 'zts' : 'nts',
        ]);
    }

    /** The one that this process runs on: a glibc system may have musl installed too. */
    private static function cLibrary(): string
    {
        if (PHP_OS_FAMILY !== 'Linux') {
            return 'bsdlibc';
        }
        $loaded = is_readable('/proc/self/maps') ? (string) file_get_contents('/proc/self/maps') : '';

        return str_contains($loaded, '/ld-musl-') ? 'musl' : 'glibc';
    }
}
