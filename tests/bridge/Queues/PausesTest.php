<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Queues\QueueTestCase;

final class PausesTest extends QueueTestCase
{
    use InOneProcess;

    public function testMaintenanceModeIsNamedWithEitherDriver(): void
    {
        foreach (['file', 'cache'] as $driver) {
            $app = $this->app(['APP_MAINTENANCE_DRIVER' => $driver, 'APP_MAINTENANCE_STORE' => 'database']);
            $app->artisan('down')->succeeded();
            $this->assertStringContainsString('database:default: Maintenance', $app->artisan('queen:queues')->output());
            $app->artisan('up')->succeeded();
            $this->assertFalse($app->json('queen:queues')['maintenance']);
        }
    }
}
