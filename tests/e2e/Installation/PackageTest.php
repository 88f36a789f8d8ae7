<?php

declare(strict_types=1);

namespace Tests\Installation;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class PackageTest extends TestCase
{
    private const SYSTEM_PHP = ['PHP_INI_SCAN_DIR' => null, 'COMPOSER_ALLOW_SUPERUSER' => 1];

    public function testBothPackagesTakeTheirVersionFromCargoToml(): void
    {
        $clone = Release::clone();
        Process::run(['sed', '-i', 's/^version = .*/version = "7.8.9"/', 'Cargo.toml'], $clone)->succeeded();

        $refused = Process::run(['bin/package', '--without-binaries'], $clone, self::SYSTEM_PHP);
        $this->assertSame(1, $refused->exitCode);
        $this->assertStringContainsString('cargo update --workspace', $refused->errors());

        Process::run(['cargo', 'update', '--workspace', '--offline'], $clone)->succeeded();
        [$tarball, $archive] = explode(
            "\n",
            Process::run(['bin/package', '--without-binaries'], $clone, self::SYSTEM_PHP)->succeeded()->output(),
        );

        $this->assertSame("{$clone}/dist/queen_monitor-7.8.9.tgz", $tarball);
        $package = simplexml_load_string(Process::run(['tar', '-xOf', $tarball, 'package.xml'])->output());
        $this->assertSame('7.8.9', (string) $package->version->release);
        $manifest = json_decode(Process::run(['unzip', '-p', $archive, 'composer.json'])->output(), true);
        $this->assertSame(['queen-monitor/laravel', '7.8.9'], [$manifest['name'], $manifest['version']]);
    }

    #[TestWith(['composer.json'])]
    #[TestWith(['laravel-bridge/composer.json'])]
    public function testComposerAcceptsTheManifest(string $file): void
    {
        // Composer knows the `php-ext` key, which only PIE reads, from 2.7 on.
        $manifest = json_decode(file_get_contents(Testbed::root() . "/{$file}"), true);
        $folder = Testbed::folder();
        file_put_contents("{$folder}/composer.json", json_encode(array_diff_key($manifest, ['php-ext' => true])));

        $check = Process::run(['/usr/bin/php', '/usr/bin/composer', 'validate', '--strict'], $folder, self::SYSTEM_PHP);

        $this->assertSame(0, $check->exitCode, $check->text());
    }

    public function testPieIsToldOfTheModuleAndTheOptionsThatConfigureHas(): void
    {
        $manifest = json_decode(file_get_contents(Testbed::root() . '/composer.json'), true);
        preg_match_all('/\[--(with-[a-z]+)=/', file_get_contents(Testbed::root() . '/config.m4'), $options);

        $this->assertSame('php-ext', $manifest['type']);
        $this->assertTrue(extension_loaded($manifest['php-ext']['extension-name']));
        $this->assertSame($options[1], array_column($manifest['php-ext']['configure-options'], 'name'));
    }

    public function testTheDockerfileAsksForARustThatIsNewEnough(): void
    {
        preg_match('/^rust-version = "(.*)"/m', file_get_contents(Testbed::root() . '/Cargo.toml'), $needed);
        preg_match(
            '/^FROM rust:([\d.]+)/m',
            file_get_contents(Testbed::root() . '/deploy/docker/from-source.Dockerfile'),
            $used,
        );

        $this->assertTrue(version_compare($used[1], $needed[1], '>='));
    }
}
