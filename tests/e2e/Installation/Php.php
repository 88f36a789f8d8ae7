<?php

declare(strict_types=1);

namespace Tests\Installation;

use Tests\Support\Process;
use Tests\Support\Testbed;

/** A PHP to install the extension for. Each way installs under a folder of its own and gives the module's path. */
final class Php
{
    private const BUILD_SECONDS = 3600;

    private const PEAR = '/usr/share/php';

    /** @var array<string, string> By version. */
    private static array $targets = [];

    private string $binaries;

    /** Debian keeps several versions side by side, as php8.2 and phpize8.2. */
    private string $suffix;

    public function __construct(
        public readonly string $version,
    ) {
        [$this->binaries, $this->suffix] = $version === '8.5' ? [dirname(PHP_BINARY), ''] : ['/usr/bin', $version];
    }

    public function tool(string $name): string
    {
        return "{$this->binaries}/{$name}{$this->suffix}";
    }

    public function installWithPecl(string $tarball): string
    {
        [$root, $pear] = [Testbed::folder(), Testbed::folder()];
        // With a packaging root, pecl unpacks the source under it and then looks for it outside.
        mkdir($root . $pear, 0o755, true);
        mkdir("{$pear}/TEMP");
        symlink("{$pear}/TEMP", "{$root}{$pear}/TEMP");
        $env = ['PHP_PEAR_BIN_DIR' => $this->binaries];
        foreach (['SYSCONF', 'INSTALL', 'TEMP', 'DOWNLOAD', 'CACHE', 'DOC'] as $kind) {
            $env["PHP_PEAR_{$kind}_DIR"] = "{$pear}/{$kind}";
        }

        $pecl = [$this->tool('php'), '-d', 'include_path=' . self::PEAR, self::PEAR . '/peclcmd.php'];
        $settings = $this->suffix === '' ? [] : ['-d', "php_suffix={$this->suffix}"];
        $this->build(
            [...$pecl, ...$settings, 'install', '--offline', "--packagingroot={$root}", $tarball],
            $pear,
            $env,
        );

        return $this->module($root);
    }

    public function installWithPhpize(string $clone): string
    {
        $root = Testbed::folder();
        // Old files let cargo reuse what an earlier test of this run built from the same source.
        $this->build(['find', 'crates', '-exec', 'touch', '--date=2001-01-01', '{}', '+'], $clone);
        $this->build([$this->tool('phpize')], $clone);
        $this->build(['./configure', "--with-php-config={$this->tool('php-config')}"], $clone);
        $this->build(['make', '-j2'], $clone);
        // As under sudo, where there may be no Rust.
        $this->build(['make', 'install', "INSTALL_ROOT={$root}", 'CARGO=false'], $clone);

        return $this->module($root);
    }

    private function module(string $root): string
    {
        $folder = Process::run([$this->tool('php-config'), '--extension-dir'])->succeeded()->output();

        return $root . trim($folder) . '/queen_monitor.so';
    }

    private function build(array $command, string $folder, array $env = []): void
    {
        Process::run(
            ['nice', ...$command],
            $folder,
            [
                'PATH' => "{$this->binaries}:" . getenv('PATH'),
                'PHP_INI_SCAN_DIR' => null,
                'CARGO_TARGET_DIR' => self::$targets[$this->version] ??= $this->prepareTarget(),
                ...$env,
            ],
            self::BUILD_SECONDS,
        )->succeeded();
    }

    /** Keeps the compiled dependencies between runs, but never our own crates: cargo would go by their dates. */
    private function prepareTarget(): string
    {
        $target = Testbed::root() . "/target/installation-{$this->version}";
        if (!is_dir($target)) {
            Process::run(['cp', '-a', Testbed::root() . '/target/php-8.5', $target])->succeeded();
        }
        Process::run([
            'rm',
            '-rf',
            ...glob("{$target}/release/{.fingerprint/queen*,libqueen*}", GLOB_BRACE),
        ])->succeeded();

        return $target;
    }
}
