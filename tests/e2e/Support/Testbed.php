<?php

declare(strict_types=1);

namespace Tests\Support;

/** Places that tests need. */
final class Testbed
{
    private static ?string $scratch = null;

    public static function root(): string
    {
        return dirname(__DIR__, 3);
    }

    public static function autoload(string $prefix, string $folder): void
    {
        spl_autoload_register(static function (string $class) use ($prefix, $folder): void {
            $file = "{$folder}/" . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
            if (str_starts_with($class, $prefix) && is_file($file)) {
                require $file;
            }
        });
    }

    public static function libraries(): string
    {
        return dirname(PHP_BINARY, 3) . '/libraries';
    }

    /** A path in the test bed, which this part of bin/setup installs. */
    public static function part(string $part, string $path): string
    {
        Process::run([self::root() . '/bin/setup', $part], seconds: 1800)->succeeded();

        return dirname(PHP_BINARY, 3) . "/{$path}";
    }

    /** The extension, built for one of the test bed's PHPs. */
    public static function module(string $version): string
    {
        static $modules = [];

        return $modules[$version] ??= trim(
            Process::run(
                [self::root() . '/bin/build'],
                env: ['PHP_VERSION_WANTED' => $version],
                seconds: 1800,
            )->succeeded()->output(),
        );
    }

    /** The command for that PHP, with its own build of the extension and no other settings. */
    public static function php(string $version): array
    {
        $module = self::module($version);
        $binary = dirname(PHP_BINARY, 3) . "/php-{$version}/bin/php";

        return [is_file($binary) ? $binary : "/usr/bin/php{$version}", '-n', '-d', "extension={$module}"];
    }

    /** A new empty folder, removed when the tests end. */
    public static function folder(): string
    {
        if (self::$scratch === null) {
            self::$scratch = sys_get_temp_dir() . '/queen-monitor-test-' . bin2hex(random_bytes(4));
            register_shutdown_function(static fn() => exec('rm -rf ' . escapeshellarg(self::$scratch)));
        }
        $folder = self::$scratch . '/' . bin2hex(random_bytes(4));
        mkdir($folder, 0o755, true);

        return $folder;
    }

    /** The variable that makes PHP load `$module` and no other build. */
    public static function loading(string $module): array
    {
        $folder = self::folder();
        file_put_contents("{$folder}/queen_monitor.ini", "extension={$module}\n");

        return ['PHP_INI_SCAN_DIR' => $folder];
    }

    /** The variable that makes PHP keep its compiled scripts in files. They are not optimised, so they run as ever. */
    public static function sharingCompiledScripts(): array
    {
        static $folder = null;
        if ($folder === null) {
            $folder = self::folder();
            file_put_contents("{$folder}/opcache.ini", <<<INI
                opcache.enable_cli=1
                opcache.file_cache={$folder}
                opcache.file_cache_only=1
                opcache.optimization_level=0
                INI);
        }

        return ['PHP_INI_SCAN_DIR' => getenv('PHP_INI_SCAN_DIR') . ":{$folder}"];
    }

    public static function freePort(): int
    {
        $socket = stream_socket_server('tcp://127.0.0.1:0');

        return (int) explode(':', stream_socket_get_name($socket, false))[1];
    }
}
