<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Env;
use Illuminate\Support\Str;
use Throwable;

/** The release of the application that this process runs. It is found once, since a deploy changes the files. */
final class Release
{
    /**
     * Read from the process's own environment, which `config:cache` leaves alone: config is often cached in a build,
     * where these are missing or name another release.
     */
    private const HOST_VARIABLES = [
        'QUEEN_MONITOR_RELEASE',
        'LARAVEL_CLOUD_COMMIT_SHA',
        'LARAVEL_CLOUD_DEPLOY_UUID',
        'VAPOR_COMMIT_HASH',
        'HEROKU_BUILD_COMMIT',
        'HEROKU_SLUG_COMMIT',
        'HEROKU_RELEASE_VERSION',
        'RENDER_GIT_COMMIT',
        'RAILWAY_GIT_COMMIT_SHA',
        'FLY_IMAGE_REF',
        'PLATFORM_TREE_ID',
        'KAMAL_VERSION',
        'CLOUD_RUN_REVISION',
        'K_REVISION',
    ];

    private const FORGE_KEY = 'queen-monitor.forge_commit';

    public readonly ?string $name;

    public function __construct(Application $app, Repository $config, Settings $settings)
    {
        $found = [
            $settings->string('release'),
            ...array_map(self::ofVariable(...), self::HOST_VARIABLES),
            self::firstLine($app->basePath('REVISION')),
            $config->get(self::FORGE_KEY),
            basename(dirname($app->basePath())) === 'releases' ? basename($app->basePath()) : null,
        ];
        $texts = array_diff(array_map(Settings::typed(...), $found), ['', 'false']);
        $names = array_filter($texts, static fn(string $text): bool => Type::Release->parse($text) !== null);
        $this->name = array_values($names)[0] ?? null;
    }

    /** Forge names the commit only to its deploy script, so it reaches a worker only through the cached config. */
    public static function keepForgeCommit(Repository $config): void
    {
        $commit = Env::get('FORGE_DEPLOY_COMMIT');
        if ($commit !== null) {
            $config->set(self::FORGE_KEY, $commit);
        }
    }

    private static function ofVariable(string $variable): string
    {
        $text = Settings::typed(Env::get($variable));

        // An image's tag or digest follows its last colon.
        return $variable === 'FLY_IMAGE_REF' ? Str::afterLast($text, ':') : $text;
    }

    private static function firstLine(string $file): ?string
    {
        try {
            return is_file($file) ? Str::before(ltrim((string) file_get_contents($file, length: 256)), "\n") : null;
        } catch (Throwable) {
            return null;
        }
    }
}
