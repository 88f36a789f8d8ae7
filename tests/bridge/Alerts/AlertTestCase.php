<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

use Tests\Bridge\Support\InProcessApp;
use Tests\Bridge\Support\InProcessReceivers;

abstract class AlertTestCase extends \Tests\Alerts\AlertTestCase
{
    protected function setUp(): void
    {
        $this->receivers = new InProcessReceivers();
    }

    protected function app(array $env = []): InProcessApp
    {
        $app = new InProcessApp($env);
        $app->booted = $this->receivers->listen(...);

        return $app;
    }
}
