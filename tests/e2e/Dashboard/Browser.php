<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use PHPUnit\Framework\Assert;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Testbed;

final class Browser
{
    /** Runs a script in the application's folder, once that part of the test bed is set up. */
    public static function tour(string $script, App $app, string $site, array $env = [], string $part = 'browser'): void
    {
        Process::run([Testbed::root() . '/bin/setup', $part], seconds: 900)->succeeded();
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
