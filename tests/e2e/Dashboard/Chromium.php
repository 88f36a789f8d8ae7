<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use PHPUnit\Framework\Assert;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

final class Chromium
{
    /** Runs a script that uses browser.cjs, in the application's folder. */
    public static function tour(string $script, App $app, string $site, array $env = []): void
    {
        Process::run([Testbed::root() . '/bin/setup', 'browser'], seconds: 900)->succeeded();
        $env += [
            'NODE_PATH' => dirname(Testbed::libraries()) . '/browser/node_modules',
            'SITE' => $site,
            'PHP' => PHP_BINARY,
        ];
        $tour = Process::run(['node', $script], $app->path, $env, seconds: 600);

        Assert::assertSame(0, $tour->exitCode, $tour->text());
        Assert::assertStringContainsString('The tour is complete.', $tour->output());
    }
}
