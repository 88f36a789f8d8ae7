<?php

declare(strict_types=1);

use Tests\Support\Testbed;

require_once __DIR__ . '/Support/Testbed.php';
require_once Testbed::libraries() . '/vendor/autoload.php';

Testbed::autoload('Tests\\', __DIR__);
Testbed::autoload('Tests\\Bridge\\', Testbed::root() . '/tests/bridge');
Testbed::autoload('QueenMonitor\\', Testbed::root() . '/laravel-bridge/src');
