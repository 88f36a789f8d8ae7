<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Installation\Release;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** The prebuilt binaries that bin/package writes, each in the PHP that it is for. */
#[Group('release')]
final class BinariesTest extends PlatformTestCase
{
    private static ?string $dist = null;

    #[TestWith(['php8.2-x86_64'])]
    #[TestWith(['php8.4-x86_64'])]
    #[TestWith(['php8.5-x86_64'])]
    #[TestWith(['php8.2-arm64'])]
    #[TestWith(['php8.4-arm64'])]
    public function testEachNeedsOnlyAnOldGlibcAndCounts(string $platform): void
    {
        [$version, $processor] = explode('-', substr($platform, 3));
        $module = $this->unpacked($platform);
        preg_match_all('/Name: (\S+)/', Process::run(['readelf', '--version-info', $module])->output(), $needed);
        $this->assertContains('GLIBC_2.17', $needed[1]);
        foreach ($needed[1] as $symbols) {
            $this->assertTrue(
                version_compare($symbols, 'GLIBC_2.28', '<=') && str_starts_with($symbols, 'GLIBC_'),
                $symbols,
            );
        }

        $php = match (true) {
            $processor === 'arm64' => ['qemu-aarch64', Testbed::part('cross', "php-{$version}-arm64/bin/php")],
            $version === '8.2' => ['/usr/bin/php8.2'],
            default => [Testbed::part('clients', "php-{$version}/bin/php")],
        };
        $count = [
            ...$php,
            '-n',
            '-d',
            "extension={$module}",
            __DIR__ . '/../Installation/scripts/count.php',
            Testbed::folder(),
        ];
        Process::run([...$count, 7])->succeeded();
        $this->assertSame('{"Invoice":7}', Process::run([...$count, 0])->text());
    }

    public function testTheNativeHazardsAreSurvivedWithAnotherCompilersUnwinder(): void
    {
        $phpunit = [PHP_BINARY, '-d', 'include_path=' . get_include_path(), Testbed::root() . '/tests/e2e/phpunit.php'];
        $run = Process::run(
            [...$phpunit, 'tests/phpt'],
            Testbed::root(),
            [
                ...Testbed::loading($this->unpacked('php8.5-x86_64')),
                'QUEEN_URL' => Services::queenUrl(),
                'REDIS_PORT' => Services::redisPort(),
            ],
            900,
        );

        $this->assertSame(0, $run->exitCode, $run->text());
    }

    public function testLaravelsWorkersOnArm64(): void
    {
        [$prefix, $folder] = [Testbed::part('cross', 'php-8.4-arm64'), Testbed::folder()];
        file_put_contents("{$folder}/php", "#!/bin/sh\nexec qemu-aarch64 '{$prefix}/bin/php' \"\$@\"\n");
        chmod("{$folder}/php", 0o755);
        $app = $this->app();
        $app->binary = "{$folder}/php";
        $app->processEnv['PHP_INI_SCAN_DIR'] =
            "{$prefix}/etc:" . Testbed::loading($this->unpacked('php8.4-arm64'))['PHP_INI_SCAN_DIR'];

        $this->assertSame('aarch64', $app->run('return php_uname("m")'));
        $this->assertMonitors($app);
    }

    public function testQueenInstallTakesAPhpWithoutTheExtensionToACountedJob(): void
    {
        $app = $this->app();
        $ini = Testbed::folder();
        file_put_contents("{$ini}/base.ini", "extension_dir={$ini}/modules\n");
        $app->processEnv = ['PHP_INI_SCAN_DIR' => $ini, 'PATH' => '/usr/bin:/bin'];

        $app->artisan('queen:install', '--from=' . self::dist(), '--yes')->succeeded();

        $this->assertMonitors($app);
    }

    /** There is no Docker engine here, so this runs the Dockerfile's own line in a shell. */
    public function testTheDockerfilesLinePicksChecksAndUnpacksTheBinary(): void
    {
        preg_match(
            '~^RUN --mount=\S+ cd /source/dist (.*?)\n\n~ms',
            file_get_contents(Testbed::root() . '/deploy/docker/Dockerfile'),
            $line,
        );
        [$source, $ini] = [Testbed::folder(), Testbed::folder()];
        Process::run(['cp', '-r', self::dist(), "{$source}/dist"])->succeeded();
        symlink(Testbed::root() . '/laravel-bridge', "{$source}/laravel-bridge");
        file_put_contents("{$ini}/base.ini", "extension_dir={$ini}\n");

        Process::run(['sh', '-c', "cd dist {$line[1]}"], $source, ['PHP_INI_SCAN_DIR' => $ini])->succeeded();

        $this->assertFileEquals($this->unpacked('php8.5-x86_64'), "{$ini}/queen_monitor.so");
    }

    private function unpacked(string $platform): string
    {
        $archive = self::dist() . '/php_queen_monitor-' . Release::version() . "_{$platform}-linux-glibc-nts.zip";
        Process::run(['unzip', $archive, '-d', $folder = Testbed::folder()])->succeeded();

        return "{$folder}/queen_monitor.so";
    }

    private static function dist(): string
    {
        if (self::$dist === null) {
            $folder = Testbed::folder();
            Process::run(['bin/package', $folder], Testbed::root(), ['PHP_INI_SCAN_DIR' => null], 3600)->succeeded();
            Process::run(['sha256sum', '--check', 'SHA256SUMS'], $folder)->succeeded();
            self::$dist = $folder;
        }

        return self::$dist;
    }
}
