<?php

declare(strict_types=1);

namespace Tests\Installation;

use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class ConfigureTest extends TestCase
{
    private static string $clone;

    public static function setUpBeforeClass(): void
    {
        self::$clone = Release::clone();
        Process::run(['phpize8.2'], self::$clone)->succeeded();
    }

    public function testAMissingCargoIsNamed(): void
    {
        $this->assertRefused($this->configure(), 'cargo was not found.', 'https://rustup.rs', '--with-cargo');
        $this->assertRefused($this->configure(['--with-cargo=/nowhere/cargo']), 'not found at /nowhere/cargo');
    }

    public function testAnOldRustIsNamed(): void
    {
        $home = $this->rust('echo "rustc 1.63.0 (0000000 2022-08-08)"');
        $this->assertRefused($this->configure(env: ['CARGO_HOME' => $home]), 'Rust 1.63.0 is too old', 'rustup update');
    }

    public function testRustVersionsAreComparedAsNumbers(): void
    {
        $home = $this->rust('echo "rustc 1.100.0-nightly (0000000 2030-01-01)"');
        $configure = $this->configure(['--with-libclang=/nowhere'], ['CARGO_HOME' => $home]);

        $this->assertRefused($configure, 'or later... 1.100.0', 'libclang was not found');
    }

    public function testRustupWithoutAToolchainIsNamed(): void
    {
        $configure = $this->configure(['--with-cargo=' . $this->rust('exit 1') . '/bin']);

        $this->assertRefused($configure, 'rustc does not run', 'rustup default stable');
    }

    public function testAMissingLibclangIsNamed(): void
    {
        $folder = Testbed::folder();
        touch("{$folder}/libclang-cpp.so.14");
        $configure = $this->configure(env: ['PATH' => getenv('PATH'), 'LIBCLANG_PATH' => $folder]);

        $this->assertRefused($configure, "libclang was not found in {$folder}", 'apt-get install libclang-dev');
    }

    public function testAnOldPhpIsNamed(): void
    {
        $script = Testbed::folder() . '/php-config';
        $this->script($script, '[ "$1" = --version ] && echo 8.1.30 || php-config8.2 "$@"');

        $this->assertRefused($this->configure(["--with-php-config={$script}"]), 'needs PHP 8.2 or later', 'PHP 8.1.30');
    }

    public function testTheChosenToolsReachTheBuild(): void
    {
        $home = $this->rust('[ "$1" = --version ] && echo "rustc 1.99.0" || echo \'target_feature="crt-static"\'');
        touch("{$home}/libclang.so.19");
        $this->configure(["--with-cargo={$home}/bin/cargo", "--with-libclang={$home}"])->succeeded();

        $build = Process::run(['make', '--dry-run'], self::$clone)->succeeded()->output();

        $this->assertStringContainsString("\"{$home}/bin/cargo\" build --release --locked", $build);
        $this->assertStringContainsString("LIBCLANG_PATH='{$home}'", $build);
        $this->assertStringContainsString('target-feature=-crt-static', $build);
    }

    /** On a machine whose PATH has all but Rust. */
    private function configure(array $arguments = [], array $env = []): Process
    {
        static $path = null;
        if ($path === null) {
            $path = Testbed::folder();
            foreach (preg_grep('/\/(cargo|rustc)$/', glob('/usr/bin/*'), PREG_GREP_INVERT) as $program) {
                symlink($program, "{$path}/" . basename($program));
            }
        }
        $withoutRust = ['PATH' => $path, 'CARGO_HOME' => Testbed::folder(), 'CARGO' => null, 'RUSTC' => null];
        $env = array_key_exists('PATH', $env) ? $env : [...$withoutRust, ...$env];

        return Process::run(['./configure', '--with-php-config=php-config8.2', ...$arguments], self::$clone, $env);
    }

    /** A CARGO_HOME whose programs are this script. */
    private function rust(string $script): string
    {
        $home = Testbed::folder();
        mkdir("{$home}/bin");
        $this->script("{$home}/bin/cargo", $script);
        $this->script("{$home}/bin/rustc", $script);

        return $home;
    }

    private function script(string $path, string $body): void
    {
        file_put_contents($path, "#!/bin/sh\n{$body}\n");
        chmod($path, 0o755);
    }

    private function assertRefused(Process $configure, string ...$phrases): void
    {
        $this->assertSame(1, $configure->exitCode, $configure->text());
        foreach ($phrases as $phrase) {
            $this->assertStringContainsString($phrase, $configure->text());
        }
    }
}
