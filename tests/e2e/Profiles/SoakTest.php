<?php

declare(strict_types=1);

namespace Tests\Profiles;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** The sampler at 500 times its usual rate, over all that makes PHP's stack hard to read. */
final class SoakTest extends TestCase
{
    public static function engines(): iterable
    {
        $opcache = ['opcache.enable_cli=1', 'opcache.file_update_protection=0'];
        $modes = [
            'plain' => ['opcache.enable_cli=0'],
            'OPcache' => [...$opcache, 'opcache.jit=disable'],
            'tracing JIT' => [...$opcache, 'opcache.jit=tracing', 'opcache.jit_buffer_size=32M'],
            'function JIT' => [...$opcache, 'opcache.jit=function', 'opcache.jit_buffer_size=32M'],
        ];
        foreach (['8.2', '8.5'] as $version) {
            foreach ($modes as $mode => $settings) {
                yield "{$version} {$mode}" => [$version, $mode, $settings];
            }
        }
    }

    /** Those that need no second build of the extension. */
    public static function enginesOfThisPhp(): array
    {
        return array_filter([...self::engines()], static fn(array $engine) => $engine[0] === '8.5');
    }

    #[DataProvider('enginesOfThisPhp')]
    public function testAShortSoak(string $version, string $mode, array $settings): void
    {
        $this->soak($version, $mode, $settings, 3000);
    }

    #[DataProvider('engines'), Group('release')]
    public function testAMillionSamplesInAll(string $version, string $mode, array $settings): void
    {
        $this->soak($version, $mode, $settings, 130_000);
    }

    private function soak(string $version, string $mode, array $settings, int $samples): void
    {
        $module = Process::run(
            [Testbed::root() . '/bin/build'],
            env: ['PHP_VERSION_WANTED' => $version],
            seconds: 1800,
        );
        $ini = dirname(trim($module->succeeded()->output())) . '/ini';
        $options = array_merge(...array_map(static fn($setting) => ['-d', $setting], $settings));
        $soak = Process::run(
            [
                $version === '8.5' ? PHP_BINARY : "/usr/bin/php{$version}",
                ...$options,
                __DIR__ . '/soak.php',
                Testbed::folder(),
                (string) $samples,
            ],
            env: ['PHP_INI_SCAN_DIR' => $version === '8.5' ? $ini : ":{$ini}"],
            seconds: 900,
        );
        $result = json_decode($soak->succeeded()->output(), true) ?? $this->fail($soak->text());

        $this->assertSame([$mode !== 'plain', str_contains($mode, 'JIT')], [$result['opcache'], $result['jit']]);
        $this->assertSame([0, 0], [$result['interrupted'], $result['failed_children']]);
        $this->assertGreaterThanOrEqual($samples, $result['samples']);
        $this->assertLessThan($result['samples'] / 50, $result['torn']);
        $this->assertSame([], $result['strangers'], 'Every name is a function or a file that exists.');
        foreach ([
            'in_fiber',
            'delegate',
            '{closure}',
            "eval()'d code",
            '(deeper than the limit)',
            'throws',
            '__call',
            '__destruct',
            'time_nanosleep',
        ] as $name) {
            $this->assertStringContainsString($name, $result['names']);
        }
        fwrite(
            STDERR,
            getenv('SHOW_SOAK') ? "{$version} {$mode}: {$result['samples']} samples, {$result['torn']} torn\n" : '',
        );
    }
}
