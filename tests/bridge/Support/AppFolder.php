<?php

declare(strict_types=1);

namespace Tests\Bridge\Support;

use Illuminate\Filesystem\Filesystem;
use Tests\Support\Testbed;

/**
 * The folder of every in-process application.
 *
 * PHP loads a class once, and the places in reports are relative to the application's folder. So all applications
 * take turns in one folder, whose `app` stays while all else is made anew.
 */
final class AppFolder
{
    private static ?string $path = null;

    /** As bin/new-app makes it, without Composer and with an empty database. */
    public static function fresh(): string
    {
        self::$path ??= self::make();
        [$files, $root, $path] = [new Filesystem(), Testbed::root(), self::$path];
        foreach (array_diff(scandir($path), ['.', '..', 'app', 'vendor', 'composer.json']) as $name) {
            is_dir("{$path}/{$name}") ? $files->deleteDirectory("{$path}/{$name}") : unlink("{$path}/{$name}");
        }
        $files->copyDirectory("{$root}/tests/skeleton", $path);
        foreach ([
            'bootstrap/cache',
            'resources/views',
            'storage/logs',
            'storage/framework/cache/data',
            'storage/framework/sessions',
        ] as $folder) {
            mkdir("{$path}/{$folder}", 0o755, true);
        }
        rename("{$path}/.env.example", "{$path}/.env");
        touch("{$path}/database/database.sqlite");

        return $path;
    }

    private static function make(): string
    {
        [$path, $root] = [realpath(Testbed::folder()), Testbed::root()];
        (new Filesystem())->copyDirectory("{$root}/tests/e2e/fixtures/app", "{$path}/app");
        mkdir("{$path}/vendor/composer", 0o755, true);
        // Laravel discovers the package's provider from this list.
        $package = file_get_contents("{$root}/laravel-bridge/composer.json");
        file_put_contents("{$path}/vendor/composer/installed.json", "[{$package}]");
        file_put_contents("{$path}/composer.json", json_encode(['autoload' => ['psr-4' => ['App\\' => 'app/']]]));
        Testbed::autoload('App\\', "{$path}/app");

        return $path;
    }
}
