<?php

declare(strict_types=1);

namespace Tests\Bridge\Doctor;

use Tests\Bridge\Support\InOneProcess;
use Tests\Doctor\DoctorTestCase;

final class WorkersTest extends DoctorTestCase
{
    use InOneProcess;

    public function testMaintenanceModeAndAPausedQueueAreNamed(): void
    {
        $app = $this->app();
        $app->work()->succeeded();
        $this->assertSame([], array_intersect(['maintenance_mode', 'queue_paused'], array_keys($this->faults($app))));

        $app->artisan('queue:pause', 'database:default')->succeeded();
        $app->artisan('down')->succeeded();

        $this->assertFinding($faults = $this->faults($app), 'maintenance_mode', 'warning', '--force');
        $this->assertSame('database:default is paused', $faults['queue_paused']['title']);
    }
}
