<?php

declare(strict_types=1);

namespace Tests\Installation;

use Tests\Support\TestCase;

final class InstallCommandTest extends TestCase
{
    public function testWithoutTheExtensionItPublishesAndFails(): void
    {
        $app = $this->app();
        $app->phpOptions = ['-n'];

        $install = $app->artisan('queen:install');

        $this->assertSame(1, $install->exitCode);
        $this->assertStringContainsString('extension=queen_monitor', $install->output());
        $this->assertFileExists("{$app->path}/config/queen-monitor.php");
    }
}
