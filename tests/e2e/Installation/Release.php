<?php

declare(strict_types=1);

namespace Tests\Installation;

use Tests\Support\Process;
use Tests\Support\Testbed;

/** The working tree as it would be published: a git repository outside the checkout, and its packages. */
final class Release
{
    private static ?string $repository = null;

    private static ?string $packages = null;

    public static function version(): string
    {
        preg_match('/^version = "(.*)"/m', file_get_contents(Testbed::root() . '/Cargo.toml'), $match);

        return $match[1];
    }

    public static function clone(): string
    {
        $folder = Testbed::folder();
        self::git($folder, 'clone', self::repository(), '.');

        return $folder;
    }

    public static function tarball(): string
    {
        return self::packages() . '/queen_monitor-' . self::version() . '.tgz';
    }

    /** The folder that bin/package wrote. */
    public static function packages(): string
    {
        if (self::$packages === null) {
            $clone = self::clone();
            Process::run(['bin/package', '--without-binaries'], $clone, ['PHP_INI_SCAN_DIR' => null])->succeeded();
            self::$packages = "{$clone}/dist";
        }

        return self::$packages;
    }

    /** The URL of a repository with laravel-bridge/ at its root, made as docs/contributing/releasing.md says. */
    public static function splitRepository(): string
    {
        [$clone, $split] = [self::clone(), Testbed::folder()];
        self::git($split, 'init', '--bare', '--initial-branch=main');
        self::publish($clone, $split)->succeeded();

        return "file://{$split}";
    }

    public static function publish(string $clone, string $url, array $env = []): Process
    {
        foreach (['AUTHOR', 'COMMITTER'] as $role) {
            $env += ["GIT_{$role}_NAME" => 'Test', "GIT_{$role}_EMAIL" => 'test@example.com'];
        }

        return Process::run(['bin/publish', $url], $clone, $env);
    }

    public static function git(string $folder, string ...$arguments): string
    {
        $settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

        return Process::run(['git', ...$settings, ...$arguments], $folder)->succeeded()->output();
    }

    /** Not a clone of the checkout, which would leave out what is not committed yet. */
    private static function repository(): string
    {
        if (self::$repository === null) {
            $folder = Testbed::folder();
            self::git($folder, 'init', '--initial-branch=main');
            self::git($folder, '--work-tree=' . Testbed::root(), 'add', '--all');
            self::git($folder, 'commit', '--message=Release');
            self::$repository = $folder;
        }

        return self::$repository;
    }
}
